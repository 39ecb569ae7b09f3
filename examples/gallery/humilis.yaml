# Fair weather.
cloud: humilis
at: 47,8
look: 150,16
fov: 70
time: 2025-06-21T14:00Z
