# Large flakes in nearly still air, on the shore of the built-in lake.
weather: snow
snow: 2
snow-depth: 9cm
wind: 240,1
visibility: 1600
terrain: builtin
at: 57.93954,8.073,3
look: 346,4
fov: 32
time: 2025-03-25T11:30Z
shutter: 1/500
aperture: 5mm
