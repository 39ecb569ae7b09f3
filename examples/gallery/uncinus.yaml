# Mares' tails.
cloud: uncinus
at: 47,8
look: 20,28
fov: 65
seed: 1
time: 2025-06-21T14:00Z
