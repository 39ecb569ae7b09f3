/* Arithmetic on lanes, built from what the two shims provide. */
#ifndef WK_KERNELS_COMMON_MATHS_H
#define WK_KERNELS_COMMON_MATHS_H

#define PI 3.14159265f

/* A distance beyond everything. It is finite, so that sums and products with it are not NaN. */
#define FAR_M 1.0e9f

/* For output alone: GPUs need not compute with them. */
#define INFINITE as_float(splat_i(0x7f800000))
#define NOT_A_NUMBER as_float(splat_i(0x7fc00000))

#define load_f(name, index) as_float(load_i(name, index))
#define store_f(name, index, value) store_i(name, index, as_int(value))
#define load_run_f(name, index) as_float(load_run(name, index))
#define store_run_f(name, index, value) store_run(name, index, as_int(value))

#define vclamp(x, low, high) vmin(vmax(x, low), high)
#define saturate(x) vclamp(x, 0.0f, 1.0f)
#define lerp(a, b, t) lerp_lanes(splat(a), splat(b), splat(t))
#define smooth_step(from, to, x) ease(saturate(((x) - (from)) * (1.0f / ((to) - (from)))))

FN vf lerp_lanes(vf a, vf b, vf t)
{
    return a + (b - a) * t;
}

FN vf ease(vf t)
{
    return t * t * (3.0f - 2.0f * t);
}

FN vf square(vf x)
{
    return x * x;
}

FN vi clamp_index(vi index, int last)
{
    return vmin_i(vmax_i(index, 0), last);
}

/* 2 to a whole power, exactly. */
FN vf power_of_two(vi exponent)
{
    return as_float((exponent + 127) << 23);
}

FN vf vexp(vf x)
{
    return vexp2(x * 1.44269504f);
}

FN vf vlog(vf x)
{
    return vlog2(x) * 0.69314718f;
}

FN vf vpow(vf x, float exponent)
{
    return vexp2(vlog2(vmax(x, 1.0e-30f)) * exponent);
}

/* 1 - exp(-depth). The series keeps thin media right, where the difference loses every digit. */
FN vf opacity_of(vf depth)
{
    vf series = depth * (1.0f - depth * (0.5f - depth * (1.0f / 6.0f)));
    return pick(depth < 0.03f, series, 1.0f - vexp(-depth));
}

/* Close to the mean share of a uniform medium that light has crossed when the medium stops it. */
FN vf stopping_point(vf depth)
{
    return (0.5f + depth * (1.0f / 12.0f)) /
           (1.0f + depth * (1.0f / 3.0f + depth * (1.0f / 12.0f)));
}

/* The sine of a number of full turns, to 4e-6. GPUs promise only 5e-4 for their own. */
FN vf sin_turns(vf turns)
{
    vf x = (vabs(vfract(turns - 0.25f) - 0.5f) - 0.25f) * (2.0f * PI);
    vf x2 = x * x;
    return x * (1.0f + x2 * (-1.0f / 6.0f + x2 * (1.0f / 120.0f + x2 * (-1.0f / 5040.0f +
                                                                        x2 * (1.0f / 362880.0f)))));
}

FN vf cos_turns(vf turns)
{
    return sin_turns(turns + 0.25f);
}

/* A point or direction (east, north, up), or a colour (red, green, blue). */
STRUCT(v3)
{
    vf x;
    vf y;
    vf z;
};

#define xyz(x, y, z) v3_of(splat(x), splat(y), splat(z))
#define xyz_of(array) xyz((array)[0], (array)[1], (array)[2])
#define scaled(a, factor) scaled_lanes(a, splat(factor))
#define add_scaled(a, b, factor) add(a, scaled(b, factor))
#define lerp3(a, b, t) lerp3_lanes(a, b, splat(t))

FN v3 v3_of(vf x, vf y, vf z)
{
    v3 v;
    v.x = x;
    v.y = y;
    v.z = z;
    return v;
}

FN v3 grey(vf value)
{
    return v3_of(value, value, value);
}

FN v3 add(v3 a, v3 b)
{
    return v3_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

FN v3 subtract(v3 a, v3 b)
{
    return v3_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

FN v3 multiply(v3 a, v3 b)
{
    return v3_of(a.x * b.x, a.y * b.y, a.z * b.z);
}

FN v3 divide(v3 a, v3 b)
{
    return v3_of(a.x / b.x, a.y / b.y, a.z / b.z);
}

FN v3 scaled_lanes(v3 a, vf factor)
{
    return v3_of(a.x * factor, a.y * factor, a.z * factor);
}

FN v3 lerp3_lanes(v3 a, v3 b, vf t)
{
    return add_scaled(a, subtract(b, a), t);
}

FN v3 pick3(vm mask, v3 a, v3 b)
{
    return v3_of(pick(mask, a.x, b.x), pick(mask, a.y, b.y), pick(mask, a.z, b.z));
}

FN vf dot3(v3 a, v3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

FN v3 unit(v3 a)
{
    return scaled(a, 1.0f / vsqrt(dot3(a, a)));
}

FN v3 transmittance3(v3 depth)
{
    return v3_of(vexp(-depth.x), vexp(-depth.y), vexp(-depth.z));
}

/* Of linear Rec. 709. */
FN vf luminance(v3 colour)
{
    return 0.2126f * colour.x + 0.7152f * colour.y + 0.0722f * colour.z;
}

#endif
