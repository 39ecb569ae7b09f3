#include "weather/wind.h"

#include "base/numbers.h"

#define USUAL_FROM_DEG 250.0
#define USUAL_SPEED_M_S 4.0

wk_wind wk_wind_at(const wk_weather *weather, double altitude_m)
{
    const double height_m = fmax(altitude_m - weather->surface_m, 0.0);
    /* Out of the ground's friction the wind is half as strong again. It goes on rising to the
     * tropopause, where it is about four times the surface's, and veers as it does. */
    const double gain =
        1.0 + 0.5 * tanh(height_m / 300.0) + 2.5 * fmin(fmax(height_m - 500.0, 0.0) / 10e3, 1.0);
    const double veer_deg = 35.0 * tanh(height_m / 3000.0);
    const double toward =
        (wk_given_or(weather->wind_from_deg, USUAL_FROM_DEG) + 180.0 + veer_deg) * WK_RAD_PER_DEG;
    return (wk_wind){gain * wk_given_or(weather->wind_speed_m_s, USUAL_SPEED_M_S),
                     {sin(toward), cos(toward)}};
}

void wk_wind_along_grid(const wk_weather *weather, double altitude_m, double turn_deg,
                        double velocity_m_s[2])
{
    const wk_wind wind = wk_wind_at(weather, altitude_m);
    const double turn = turn_deg * WK_RAD_PER_DEG;
    velocity_m_s[0] = wind.speed_m_s * (wind.toward[0] * cos(turn) - wind.toward[1] * sin(turn));
    velocity_m_s[1] = wind.speed_m_s * (wind.toward[0] * sin(turn) + wind.toward[1] * cos(turn));
}
