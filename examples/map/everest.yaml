# Everest, Lhotse and Nuptse over the Khumbu Glacier, at the hour of the Landsat picture.
weather: clear
cloud: cirrus:base=11km,cover=0.15
time: 2025-10-30T04:45Z
at: 27.945,86.785,7450msl
look-at: 27.973,86.90,6750msl
fov: 54
seed: 1
