#include "brush.h"

#define WHITE 0xffffffu
#define LINE_EMS 1.6
#define CAPITAL_EMS 0.72
#define RIM_PX 1 /* some letters reach past their line's ends */

wk_status brush_open(brush *b, SDL_Renderer *renderer, wk_error *err)
{
    *b = (brush){.renderer = renderer};
    sdl.SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    return wk_lettering_create(&b->lettering, err);
}

void brush_close(brush *b)
{
    for (int i = 0; i < STAMPS; i++)
        if (b->stamps[i].texture)
            sdl.DestroyTexture(b->stamps[i].texture);
    wk_lettering_destroy(b->lettering);
}

static wk_text_style style_of(pen p)
{
    return (wk_text_style){.size_px = p.size_px,
                           .is_bold = p.is_bold,
                           .most_width_px = p.most_width_px,
                           .ink = {{255, 255, 255}, 1.0}};
}

/* White on black gives the share of each pixel that is inked. */
static void letter(brush *b, const stamp *s, uint32_t *pixels)
{
    const size_t count = (size_t)s->width * s->height;
    const wk_canvas canvas = {s->width, s->height, calloc(count, 3)};
    const wk_text_style style = style_of(s->pen);
    if (!canvas.pixels)
        return;
    wk_lettering_draw(b->lettering, &canvas, RIM_PX,
                      round(0.5 * (s->height + CAPITAL_EMS * s->pen.size_px)), s->text, &style,
                      NULL);
    for (size_t i = 0; i < count; i++)
        pixels[i] = (uint32_t)canvas.pixels[3 * i] << 24 | WHITE;
    free(canvas.pixels);
}

static void fill_disc(int side, uint32_t *pixels)
{
    const double radius = 0.5 * side;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const double inside = radius + 0.5 - hypot(x + 0.5 - radius, y + 0.5 - radius);
            *pixels++ = (uint32_t)(255.0 * clamp(inside, 0.0, 1.0)) << 24 | WHITE;
        }
    }
}

static void cut_stamp(brush *b, stamp *s)
{
    s->width = s->height = (int)s->pen.size_px;
    if (*s->text) {
        const wk_text_style style = style_of(s->pen);
        const double width_px = wk_lettering_measure(b->lettering, s->text, &style).width_px;
        s->width = (int)ceil(width_px) + 2 * RIM_PX;
        s->height = 2 * (int)ceil(0.5 * LINE_EMS * s->pen.size_px);
    }
    uint32_t *pixels = calloc((size_t)s->width * s->height, sizeof *pixels);
    if (!pixels)
        return;
    if (*s->text)
        letter(b, s, pixels);
    else
        fill_disc(s->width, pixels);
    s->texture = sdl.CreateTexture(b->renderer, SDL_PIXELFORMAT_ARGB8888,
                                   SDL_TEXTUREACCESS_STREAMING, s->width, s->height);
    sdl.UpdateTexture(s->texture, NULL, pixels, s->width * (int)sizeof *pixels);
    sdl.SetTextureBlendMode(s->texture, SDL_BLENDMODE_BLEND);
    free(pixels);
}

/* In the pen's colour. SDL ignores a texture that is NULL. */
static const stamp *inked_stamp(brush *b, const char *text, pen p)
{
    stamp *found = NULL, *oldest = b->stamps;
    for (stamp *s = b->stamps; s < b->stamps + STAMPS && !found; s++) {
        if (s->texture && s->pen.size_px == p.size_px && s->pen.is_bold == p.is_bold &&
            s->pen.most_width_px == p.most_width_px &&
            strncmp(s->text, text, sizeof s->text - 1) == 0)
            found = s;
        oldest = s->used < oldest->used ? s : oldest;
    }
    if (!found) {
        found = oldest;
        if (found->texture)
            sdl.DestroyTexture(found->texture);
        *found = (stamp){.pen = p};
        WRITE(found->text, "%s", text);
        cut_stamp(b, found);
    }
    found->used = ++b->strokes;
    sdl.SetTextureColorMod(found->texture, p.colour.r, p.colour.g, p.colour.b);
    sdl.SetTextureAlphaMod(found->texture, p.colour.a);
    return found;
}

int brush_width(brush *b, const char *text, pen p)
{
    return *text ? inked_stamp(b, text, p)->width - 2 * RIM_PX : 0;
}

void brush_text(brush *b, int x, int y, const char *text, pen p)
{
    if (!*text)
        return;
    const stamp *s = inked_stamp(b, text, p);
    const int left = x - RIM_PX - (int)(p.align * (s->width - 2 * RIM_PX));
    sdl.RenderCopy(b->renderer, s->texture, NULL,
                   &(SDL_Rect){left, y - s->height / 2, s->width, s->height});
}

void brush_box(brush *b, box area, int radius, SDL_Color colour)
{
    const int r = (int)fmin(radius, 0.5 * fmin(area.width, area.height));
    const int right = area.x + area.width - r, bottom = area.y + area.height - r;
    const stamp *disc =
        r > 0 ? inked_stamp(b, "", (pen){.size_px = 2 * r, .colour = colour}) : NULL;
    for (int corner = 0; disc && corner < 4; corner++) {
        const int is_right = corner % 2, is_low = corner / 2;
        sdl.RenderCopy(b->renderer, disc->texture, &(SDL_Rect){is_right * r, is_low * r, r, r},
                       &(SDL_Rect){is_right ? right : area.x, is_low ? bottom : area.y, r, r});
    }
    const SDL_Rect bands[] = {{area.x + r, area.y, area.width - 2 * r, r},
                              {area.x, area.y + r, area.width, area.height - 2 * r},
                              {area.x + r, bottom, area.width - 2 * r, r}};
    sdl.SetRenderDrawColor(b->renderer, colour.r, colour.g, colour.b, colour.a);
    for (int i = 0; i < COUNT(bands); i++)
        if (bands[i].w > 0 && bands[i].h > 0)
            sdl.RenderFillRect(b->renderer, &bands[i]);
}
