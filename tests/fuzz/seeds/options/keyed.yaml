cloud: {cumulus: {base: &b 1200, top: 6000ft}, stratus: base=300}
visibility: *b
wind: 270,15kt
