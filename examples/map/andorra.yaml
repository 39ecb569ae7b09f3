# Up the Valira d'Orient, from above Andorra la Vella.
weather: LESU 211610Z 21006KT 9999 SCT250 24/09 Q1021
time: 2025-06-21T16:10Z
at: 42.485,1.497,2600msl
look: 45,-6
