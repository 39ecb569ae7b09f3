# A storm with its anvil, its flanking line and its shower.
cloud: cumulonimbus
at: 47,8,200
sun: 255,25
look: 24,12
fov: 85
seed: 3
