#include "input.h"

#define BOOST 5.0
#define GEAR_STEP M_SQRT2
#define LEAST_PANEL_HEIGHT 300

const char *const key_help[][2] = {
    {"", "Fly"},
    {"W A S D", "Ahead, left, back, right"},
    {"E  Q", "Up, down"},
    {"Drag, arrows", "Look around"},
    {"Shift, wheel", "Faster; set the speed"},
    {"+  −", "Zoom"},
    {"Home", "Back to the start"},
    {"", "Weather"},
    {"Space", "Pause"},
    {"[  ]", "Earlier, later"},
    {"Tab, 1 to 9", "Choose a row for the arrows"},
    {"Backspace", "Reset that row"},
    {"", "Keep"},
    {"R", "Refine by path tracing"},
    {"P", "Save a picture"},
    {"Ctrl+S", "Save the scene"},
    {"F", "Record a flight; stop and save"},
    {"", "Window"},
    {"H", "This help"},
    {"I", "Hide the panel"},
    {"F11", "Full screen"},
    {"F5", "Reload the scene"},
    {"Esc", "Cancel, or else quit"},
    {NULL, NULL},
};

controls controls_for(int width, int height)
{
    return (controls){.layout = lay_out(width, height),
                      .shows_panel = height >= LEAST_PANEL_HEIGHT,
                      .selected = NO_DIAL,
                      .listed = NO_DIAL,
                      .hovered = {SPOT_SKY, NO_DIAL, 0},
                      .pressed = {SPOT_NOTHING, NO_DIAL, 0},
                      .gear = 1.0,
                      .geared_s = -INFINITY};
}

readings expected_readings(const news *n, const orders *o)
{
    readings r = n->readings;
    for (int d = 0; d < DIAL_COUNT; d++)
        r.values[d] = isfinite(o->wishes[d]) ? o->wishes[d] : r.values[d];
    if (o->refines)
        r.values[DIAL_LIGHTING] = WK_LIGHTING_PATH;
    return r;
}

/* Path tracing is no lighting to fly in, but a refinement. */
static void wish(orders *o, dial d, double value)
{
    o->refines = d == DIAL_LIGHTING && value == WK_LIGHTING_PATH;
    if (!o->refines)
        o->wishes[d] = value;
    o->serial++;
}

static void step_dial(const news *n, orders *o, dial d, int direction)
{
    const readings r = expected_readings(n, o);
    wish(o, d, dial_stepped(&r, d, direction));
}

static void act(orders *o, action what)
{
    order_action(o, what);
    o->refines &= what != ACTION_GO_HOME && what != ACTION_RECORD;
    o->serial++;
}

static void press_button(controls *c, orders *o, button b)
{
    static const action actions[] = {[BUTTON_PICTURE] = ACTION_SAVE_PICTURE,
                                     [BUTTON_SCENE] = ACTION_SAVE_SCENE,
                                     [BUTTON_RECORD] = ACTION_RECORD};
    if (b == BUTTON_HELP) {
        c->shows_help = !c->shows_help;
    } else if (b == BUTTON_REFINE) {
        o->refines = !o->refines;
        o->serial++;
    } else {
        act(o, actions[b]);
    }
}

/* Flying keys go by their places, so they lie together on any keyboard. */
static void set_helm(const controls *c, orders *o, double time_s)
{
    /* For each axis, two keys that add and two that take away. */
    static const SDL_Scancode keys[AXIS_COUNT][4] = {
        [AXIS_FORWARD] = {SDL_SCANCODE_W, 0, SDL_SCANCODE_S},
        [AXIS_RIGHT] = {SDL_SCANCODE_D, 0, SDL_SCANCODE_A},
        [AXIS_UP] = {SDL_SCANCODE_E, SDL_SCANCODE_PAGEUP, SDL_SCANCODE_Q, SDL_SCANCODE_PAGEDOWN},
        [AXIS_TURN] = {SDL_SCANCODE_RIGHT, 0, SDL_SCANCODE_LEFT},
        [AXIS_TILT] = {SDL_SCANCODE_UP, 0, SDL_SCANCODE_DOWN},
        [AXIS_ZOOM] = {SDL_SCANCODE_EQUALS, SDL_SCANCODE_KP_PLUS, SDL_SCANCODE_MINUS,
                       SDL_SCANCODE_KP_MINUS},
    };
    const bool *down = c->is_down;
    const double rate =
        c->gear * (down[SDL_SCANCODE_LSHIFT] || down[SDL_SCANCODE_RSHIFT] ? BOOST : 1);
    for (int a = 0; a < AXIS_COUNT; a++) {
        const int way =
            (down[keys[a][0]] || down[keys[a][1]]) - (down[keys[a][2]] || down[keys[a][3]]);
        const double wanted = way * (a <= AXIS_UP ? rate : 1.0);
        if (wanted == o->helm.wanted[a])
            continue;
        helm_set(&o->helm, (axis)a, wanted, time_s);
        o->refines &= way == 0;
        o->serial++;
    }
}

static void select_dial(controls *c, int d)
{
    c->selected = (dial)((d + DIAL_COUNT) % DIAL_COUNT);
    c->listed = NO_DIAL;
    c->shows_panel = true;
}

/* These repeat while they are held. False for any other key. */
static bool press_panel_key(controls *c, SDL_Keysym key, const news *n, orders *o)
{
    const bool has_row = c->selected != NO_DIAL;
    const int row = (int)c->selected;
    if (key.sym == SDLK_TAB && (key.mod & KMOD_SHIFT))
        select_dial(c, row - 1);
    else if (key.sym == SDLK_TAB)
        select_dial(c, has_row ? row + 1 : 0);
    else if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9)
        select_dial(c, (int)key.scancode - SDL_SCANCODE_1);
    else if (key.scancode == SDL_SCANCODE_LEFTBRACKET || key.scancode == SDL_SCANCODE_RIGHTBRACKET)
        step_dial(n, o, DIAL_TIME, key.scancode == SDL_SCANCODE_RIGHTBRACKET ? 1 : -1);
    else if (has_row && (key.sym == SDLK_UP || key.sym == SDLK_DOWN))
        select_dial(c, row + (key.sym == SDLK_DOWN ? 1 : -1));
    else if (has_row && (key.sym == SDLK_LEFT || key.sym == SDLK_RIGHT))
        step_dial(n, o, c->selected, key.sym == SDLK_RIGHT ? 1 : -1);
    else if (has_row && (key.sym == SDLK_BACKSPACE || key.sym == SDLK_DELETE))
        wish(o, c->selected, AS_GIVEN);
    else
        return false;
    return true;
}

static void escape(controls *c, orders *o)
{
    if (c->shows_help)
        c->shows_help = false;
    else if (c->listed != NO_DIAL)
        c->listed = NO_DIAL;
    else if (o->refines)
        press_button(c, o, BUTTON_REFINE);
    else if (c->selected != NO_DIAL)
        c->selected = NO_DIAL;
    else if (c->is_full_screen)
        c->is_full_screen = false;
    else
        o->quits = true;
}

static void press_command_key(controls *c, SDL_Keycode key, orders *o)
{
    if (key == SDLK_r)
        press_button(c, o, BUTTON_REFINE);
    else if (key == SDLK_p || key == SDLK_F12)
        press_button(c, o, BUTTON_PICTURE);
    else if (key == SDLK_f)
        press_button(c, o, BUTTON_RECORD);
    else if (key == SDLK_h || key == SDLK_F1 || key == SDLK_SLASH || key == SDLK_QUESTION)
        press_button(c, o, BUTTON_HELP);
    else if (key == SDLK_HOME || key == SDLK_F5)
        act(o, key == SDLK_HOME ? ACTION_GO_HOME : ACTION_RELOAD);
    else if (key == SDLK_ESCAPE)
        escape(c, o);
    c->is_full_screen ^= key == SDLK_F11;
    o->is_paused ^= key == SDLK_SPACE;
    o->serial += key == SDLK_SPACE;
    if (key == SDLK_i) {
        c->shows_panel = !c->shows_panel;
        c->selected = c->listed = NO_DIAL;
    }
}

static void press_key(controls *c, const SDL_KeyboardEvent *event, const news *n, orders *o)
{
    const SDL_Keysym key = event->keysym;
    if (key.mod & (KMOD_CTRL | KMOD_LALT | KMOD_GUI)) {
        if (key.sym == SDLK_s && (key.mod & KMOD_CTRL) && !event->repeat)
            act(o, ACTION_SAVE_SCENE);
        o->quits |= key.sym == SDLK_q && (key.mod & KMOD_CTRL);
    } else if (!press_panel_key(c, key, n, o) && !event->repeat) {
        c->is_down[key.scancode] = key.scancode != SDL_SCANCODE_UNKNOWN;
        press_command_key(c, key.sym, o);
    }
}

static void slide(const controls *c, int x, const news *n, orders *o)
{
    const dial d = c->pressed.dial;
    const box bar = c->layout.controls[d];
    const readings r = expected_readings(n, o);
    const double value = dial_value_at(&r, d, clamp((double)(x - bar.x) / bar.width, 0.0, 1.0));
    if (value != r.values[d])
        wish(o, d, value);
}

static spot spot_under(const controls *c, int x, int y)
{
    return c->shows_panel ? spot_at(&c->layout, c->listed, x, y) : (spot){SPOT_SKY, NO_DIAL, 0};
}

/* The arrow keys go back to the camera, as the hand is on the mouse. */
static void press_mouse(controls *c, const SDL_MouseButtonEvent *event, const news *n, orders *o)
{
    const spot at = c->pressed = spot_under(c, event->x, event->y);
    const dial was_listed = c->listed;
    c->selected = c->listed = NO_DIAL;
    c->shows_help &= at.kind == SPOT_BUTTON;
    if (event->button == SDL_BUTTON_RIGHT && at.dial != NO_DIAL) {
        wish(o, at.dial, AS_GIVEN);
        c->pressed.kind = SPOT_NOTHING;
    } else if (at.kind == SPOT_SLIDER) {
        slide(c, event->x, n, o);
    } else if (at.kind == SPOT_LESS || at.kind == SPOT_MORE) {
        step_dial(n, o, at.dial, at.kind == SPOT_MORE ? 1 : -1);
    } else if (at.kind == SPOT_LIST && was_listed != at.dial) {
        c->listed = at.dial;
    } else if (at.kind == SPOT_CHOICE) {
        wish(o, at.dial, at.index);
    } else if (at.kind == SPOT_BUTTON) {
        press_button(c, o, (button)at.index);
    }
}

static void move_mouse(controls *c, const SDL_MouseMotionEvent *event, const news *n, orders *o)
{
    if (c->pressed.kind == SPOT_SKY) {
        o->helm.done.dragged[0] += (double)event->xrel / c->layout.width;
        o->helm.done.dragged[1] += (double)event->yrel / c->layout.width;
        o->refines = false;
        o->serial++;
        return;
    }
    const spot was = c->hovered;
    if (c->pressed.kind == SPOT_SLIDER)
        slide(c, event->x, n, o);
    else
        c->hovered = spot_under(c, event->x, event->y);
    c->needs_drawing |= c->pressed.kind == SPOT_SLIDER || was.kind != c->hovered.kind ||
                        was.dial != c->hovered.dial || was.index != c->hovered.index;
}

static void turn_wheel(controls *c, int clicks, const news *n, orders *o, double time_s)
{
    if (clicks != 0 && c->hovered.dial != NO_DIAL) {
        step_dial(n, o, c->hovered.dial, clicks > 0 ? 1 : -1);
    } else if (clicks != 0) {
        c->gear = clamp(c->gear * pow(GEAR_STEP, clicks), 1.0 / 16.0, 64.0);
        c->geared_s = time_s;
    }
}

static void change_window(controls *c, const SDL_WindowEvent *event, orders *o)
{
    if (event->event == SDL_WINDOWEVENT_SIZE_CHANGED) {
        o->width = (int)fmax(event->data1, 1);
        o->height = (int)fmax(event->data2, 1);
        c->layout = lay_out(o->width, o->height);
    } else if (event->event == SDL_WINDOWEVENT_LEAVE) {
        c->hovered = (spot){SPOT_SKY, NO_DIAL, 0};
    } else if (event->event == SDL_WINDOWEVENT_MINIMIZED) {
        o->is_hidden = true;
    } else if (event->event == SDL_WINDOWEVENT_RESTORED ||
               event->event == SDL_WINDOWEVENT_EXPOSED) {
        o->is_hidden = false;
    }
    o->serial++;
}

void take_event(controls *c, const SDL_Event *event, const news *n, orders *o, double time_s)
{
    if (event->type == SDL_MOUSEMOTION) {
        move_mouse(c, &event->motion, n, o);
        return;
    }
    if (event->type == SDL_KEYDOWN)
        press_key(c, &event->key, n, o);
    else if (event->type == SDL_KEYUP)
        c->is_down[event->key.keysym.scancode] = false;
    else if (event->type == SDL_MOUSEBUTTONDOWN)
        press_mouse(c, &event->button, n, o);
    else if (event->type == SDL_MOUSEBUTTONUP)
        c->pressed = (spot){SPOT_NOTHING, NO_DIAL, 0};
    else if (event->type == SDL_MOUSEWHEEL)
        turn_wheel(c, event->wheel.y, n, o, time_s);
    else if (event->type == SDL_WINDOWEVENT)
        change_window(c, &event->window, o);
    o->quits |= event->type == SDL_QUIT;
    set_helm(c, o, time_s);
    c->needs_drawing = true;
}
