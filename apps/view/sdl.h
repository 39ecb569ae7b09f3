/* SDL is loaded only when a window is wanted. Linked in, it and its 40 libraries for sound and
 * displays would slow the start of every command, and servers would need them. */
#ifndef WELKIN_VIEW_SDL_H
#define WELKIN_VIEW_SDL_H

#include "common.h"

#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>

/* clang-format off */
#define SDL_FUNCTIONS(F) \
    F(CreateRenderer) F(CreateTexture) F(CreateWindow) F(DestroyRenderer) F(DestroyTexture) \
    F(DestroyWindow) F(GetCurrentVideoDriver) F(GetDisplayUsableBounds) F(GetError) F(HideWindow) \
    F(Init) F(PollEvent) F(PushEvent) F(Quit) F(RenderCopy) F(RenderFillRect) F(RenderPresent) \
    F(SetHint) F(SetRenderDrawBlendMode) F(SetRenderDrawColor) F(SetTextureAlphaMod) \
    F(SetTextureBlendMode) F(SetTextureColorMod) F(SetTextureScaleMode) F(SetWindowFullscreen) \
    F(StopTextInput) F(UpdateTexture) F(WaitEventTimeout)
/* clang-format on */

#define SDL_MEMBER(name) __typeof__(SDL_##name) *(name);

/* SDL_Init is sdl.Init, and so on. */
extern struct sdl_functions {
    SDL_FUNCTIONS(SDL_MEMBER)
} sdl;

/* Loads SDL, and connects to the display. After a success, call sdl.Quit. */
wk_status sdl_start(wk_error *err);

#endif
