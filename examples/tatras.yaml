# Four hours of a forecast over the Tatras, from the north. docs/forecasts.md has the command.
at: 49.307,19.935,100
look: 195,6
duration: 12
speed: 1200
caption: true
