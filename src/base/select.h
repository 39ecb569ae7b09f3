/* Ranks without a sort. */
#ifndef WK_BASE_SELECT_H
#define WK_BASE_SELECT_H

/* Puts the value of a rank in its place, with none larger before it and none smaller after, and
 * returns it (Hoare 1961). */
static inline float wk_select(float *values, int count, int rank)
{
    for (int low = 0, high = count - 1; low < high;) {
        const float pivot = values[rank];
        int i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                const float kept = values[i];
                values[i++] = values[j];
                values[j--] = kept;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    return values[rank];
}

#endif
