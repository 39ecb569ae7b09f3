# A storm with its anvil, and its shower.
weather: distant-storm
at: 47,8
sun: 250,30
look: 75,12
fov: 70
time: 2025-06-21T14:00Z
