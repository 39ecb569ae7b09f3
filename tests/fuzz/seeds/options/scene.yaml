at: {lat: 46.9N, lon: -121.5, height: 2500msl}
look: [245, 6, 1]
time: 2025-06-21T12:53:10.5-07:00
weather: KSEA 211953Z 24012KT 10SM SCT040 21/11 A3004
aerosol: {depth: 0.1, angstrom: 1.3}
cloud:
  - cirrus:base=9km,cover=0.3,species=uncinus
  - {genus: altocumulus, base: 5km, cover: 20%}
  - model: boxes
    box: [[0, 3km, 1500, 900, 900, 400], [1km, 4km, 1500, 500, 500, 300]]
pass: [color, depth]
size: 640x360
