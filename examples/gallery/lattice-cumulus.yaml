# Fair-weather cumulus, raised by thermals in the coupled map lattice.
cloud: lattice:preset=cumulus,cover=0.25
terrain: flat
at: 47,8,120
look: 340,13
time: 2025-06-21T14:30Z
visibility: 60km
