# Monte Carlo, the harbour and the Rock, from over the sea.
weather: LFMN 201120Z 12006KT 9999 FEW035 24/16 Q1018
time: 2025-08-20T11:20Z
at: 43.7340,7.4355,240
look: 270,-7
