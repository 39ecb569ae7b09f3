# A cloudburst on the shore of the built-in lake.
weather: downpour
rain: 50
wind: 240,3
visibility: 2500
terrain: builtin
at: 57.9412,8.0716,1.5
look: 333,0
fov: 42
time: 2025-06-21T13:00Z
