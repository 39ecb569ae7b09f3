/* The automaton's random numbers, in a form that decides 32 cells at once.
 *
 * A deck is a shuffle of the numbers below its length. At each step, each row of cells cuts the
 * decks at places of its own, and its cells read on from there. A rule fires where the cards of two
 * decks are both low, so what is low can be packed into words beforehand. The lengths share no
 * factor, so a pair of decks runs through 16 million cells before it repeats. */
#ifndef WK_MODELS_AUTOMATON_DICE_H
#define WK_MODELS_AUTOMATON_DICE_H

#include "base/random.h"
#include "device/cpu/isa.h"

#include <stdint.h>

#define WK_BAND 32 /* cells in a word, which lie along y */
#define WK_RUN 16  /* words in the widest vector; arrays are padded for it */

WK_INLINE int wk_bands_of(const int size[3])
{
    return (size[1] + WK_BAND - 1) / WK_BAND;
}

/* A field's value is a share of its peak, from 0 to WK_SHARE_FULL. */
#define WK_SHARE_BITS 8
#define WK_SHARE_FULL 255
#define WK_FINE_BITS 6
#define WK_FINE_FULL 63

/* The depth of an ellipsoid's centre. Its rim has 0. */
#define WK_DEPTH_FULL (1 << 20)

#define WK_DECK_MOST_CARDS 4093

typedef enum wk_rule {
    WK_RULE_EXTINCTION,
    WK_RULE_HUMIDITY,
    WK_RULE_ACTIVATION,
    WK_RULE_COUNT,
} wk_rule;

/* Each cell of a word has its own copy of each deck, but the last, which the word shares. */
typedef enum wk_deck {
    WK_DECK_FIRST,
    WK_DECK_SECOND,
    WK_DECK_SHARE, /* against a field */
    WK_DECK_SHELL, /* against the depth in the ellipsoids */
} wk_deck;

WK_INLINE int wk_deck_cards(wk_deck deck)
{
    const int cards[] = {WK_DECK_MOST_CARDS, 4091, 2 * WK_SHARE_FULL, 2039};
    return cards[deck];
}

/* The state of the stream of rolls that two numbers name. */
WK_INLINE uint64_t wk_dice_stream(uint64_t seed, uint64_t major, uint64_t minor)
{
    uint64_t state = wk_random_bits(&seed) + major;
    state = wk_random_bits(&state) + minor;
    return wk_random_bits(&state);
}

WK_INLINE int wk_dice_below(uint64_t bits, int count)
{
    return (int)((bits & 0xffffffffu) * (uint64_t)count >> 32);
}

typedef struct wk_cuts {
    int first[WK_RULE_COUNT], second[WK_RULE_COUNT], share[WK_RULE_COUNT], shell;
    /* One of a share's fine bits stands for them all, each as often as it weighs. That keeps the
     * mean, and spares reading the rest from memory. */
    int fine_bit[WK_RULE_COUNT];
} wk_cuts;

/* Rows of words are counted by band, then by level. */
WK_INLINE wk_cuts wk_dice_cut(uint64_t seed, int64_t step, int row)
{
    uint64_t state = wk_dice_stream(seed, (uint64_t)step, (uint64_t)row);
    wk_cuts cuts;
    for (int rule = 0; rule < WK_RULE_COUNT; rule++) {
        const uint64_t bits = wk_random_bits(&state);
        cuts.first[rule] = wk_dice_below(bits, wk_deck_cards(WK_DECK_FIRST));
        cuts.second[rule] = wk_dice_below(bits >> 32, wk_deck_cards(WK_DECK_SECOND));
        const uint64_t more = wk_random_bits(&state);
        cuts.share[rule] = wk_dice_below(more, wk_deck_cards(WK_DECK_SHARE));
        cuts.fine_bit[rule] = 31 - __builtin_clz(1 + wk_dice_below(more >> 32, WK_FINE_FULL));
    }
    cuts.shell = wk_dice_below(wk_random_bits(&state), wk_deck_cards(WK_DECK_SHELL));
    return cuts;
}

/* Writes count cards, no fewer than the deck has, by going round it. Those of the last two decks
 * are spread evenly below WK_SHARE_FULL and WK_DEPTH_FULL. */
void wk_dice_deal(uint64_t seed, wk_deck deck, int cell, int count, int32_t *cards);

/* The cards of the first two decks are both below these with that probability: within 0.1% of it
 * from 0.001 up, and within 1e-6 below. */
void wk_dice_limits(double probability, int limits[2]);

/* The decks, packed. */
typedef struct wk_dice {
    uint32_t *low[WK_RULE_COUNT][2];
    uint32_t *share[WK_SHARE_BITS]; /* from the lowest bit */
    int32_t *shell;
} wk_dice;

/* For rows of up to that many words. Free it even after a failure. */
wk_status wk_dice_create(uint64_t seed, const double peaks[WK_RULE_COUNT], int row_words,
                         wk_dice *dice, wk_error *err);
void wk_dice_free(wk_dice *dice);

#endif
