# A strike from a high-based thunderstorm over the plains, by night.
weather: KDDC 240600Z 24012KT 10SM -TSRA BKN050CB 24/16 A2992
terrain: flat
at: 37.77,-99.97,15
look: 100,12
fov: 55
time: 2025-07-24T06:00Z
lightning: now
seed: 1
