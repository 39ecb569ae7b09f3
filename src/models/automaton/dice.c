#include "models/automaton/dice.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

void wk_dice_deal(uint64_t seed, wk_deck deck, int cell, int count, int32_t *cards)
{
    const int length = wk_deck_cards(deck);
    const int64_t range = deck == WK_DECK_SHARE   ? WK_SHARE_FULL
                          : deck == WK_DECK_SHELL ? WK_DEPTH_FULL
                                                  : length;
    uint64_t state = wk_dice_stream(seed, ~(uint64_t)deck, (uint64_t)cell);
    for (int i = 0; i < length; i++) {
        const int place = wk_dice_below(wk_random_bits(&state), i + 1);
        cards[i] = place < i ? cards[place] : 0;
        cards[place] = (int32_t)((2 * i + 1) * range / (2 * (int64_t)length));
    }
    for (int i = length; i < count; i++)
        cards[i] = cards[i - length];
}

void wk_dice_limits(double probability, int limits[2])
{
    const int firsts = wk_deck_cards(WK_DECK_FIRST), seconds = wk_deck_cards(WK_DECK_SECOND);
    const double pairs = probability * firsts * seconds;
    double least_miss = pairs;
    limits[0] = limits[1] = 0;
    /* Like limits leave each deck the most low cards, and so the least pattern. */
    for (int first = (int)ceil(sqrt(pairs)), tries = 0; pairs > 0.0 && tries < 16; tries++) {
        const int second = (int)fmin(round(pairs / first), seconds);
        const double miss = fabs((double)first * second - pairs);
        if (miss < least_miss) {
            least_miss = miss;
            limits[0] = first;
            limits[1] = second;
        }
        first += first < firsts;
    }
}

static void pack_low(uint64_t seed, const double peaks[WK_RULE_COUNT], int count, int32_t *cards,
                     wk_dice *dice)
{
    int limits[WK_RULE_COUNT][2];
    for (int rule = 0; rule < WK_RULE_COUNT; rule++)
        wk_dice_limits(peaks[rule], limits[rule]);
    for (wk_deck deck = WK_DECK_FIRST; deck <= WK_DECK_SECOND; deck++) {
        for (int cell = 0; cell < WK_BAND; cell++) {
            wk_dice_deal(seed, deck, cell, count, cards);
            for (int rule = 0; rule < WK_RULE_COUNT; rule++)
                for (int i = 0, limit = limits[rule][deck]; i < count; i++)
                    dice->low[rule][deck][i] |= (uint32_t)(cards[i] < limit) << cell;
        }
    }
}

static void pack_shares(uint64_t seed, int count, int32_t *cards, wk_dice *dice)
{
    for (int cell = 0; cell < WK_BAND; cell++) {
        wk_dice_deal(seed, WK_DECK_SHARE, cell, count, cards);
        for (int bit = 0; bit < WK_SHARE_BITS; bit++)
            for (int i = 0; i < count; i++)
                dice->share[bit][i] |= (uint32_t)(cards[i] >> bit & 1) << cell;
    }
}

wk_status wk_dice_create(uint64_t seed, const double peaks[WK_RULE_COUNT], int row_words,
                         wk_dice *dice, wk_error *err)
{
    const size_t count = (size_t)WK_DECK_MOST_CARDS + row_words;
    dice->shell = calloc((1 + 2 * WK_RULE_COUNT + WK_SHARE_BITS) * count, sizeof(int32_t));
    if (!dice->shell)
        return WK_FAIL_MEMORY(err);
    uint32_t *next = (uint32_t *)dice->shell;
    for (int i = 0; i < 2 * WK_RULE_COUNT; i++)
        dice->low[i / 2][i % 2] = next += count;
    for (int bit = 0; bit < WK_SHARE_BITS; bit++)
        dice->share[bit] = next += count;
    /* The shells' place holds the other decks while they are packed. */
    pack_low(seed, peaks, (int)count, dice->shell, dice);
    pack_shares(seed, wk_deck_cards(WK_DECK_SHARE) + row_words, dice->shell, dice);
    wk_dice_deal(seed, WK_DECK_SHELL, 0, (int)count, dice->shell);
    return WK_OK;
}

void wk_dice_free(wk_dice *dice)
{
    free(dice->shell);
}
