# Evening cumulus before a range of mountains, drawn as sorted splats.
cloud: boxes:draw=particles,base=1900,top=2800,cover=0.2,extinction=0.09,size=55
terrain: builtin
at: 57.90,8.11,1250msl
look: 322,4
fov: 50
time: 2025-06-21T17:20Z
visibility: 80km
