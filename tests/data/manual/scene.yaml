weather: fair
duration: 2
