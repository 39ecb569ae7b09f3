// An aircraft flies into and out of cloud, in OpenSceneGraph. The engine draws it and the ground
// into textures of colour and depth; welkin then fills two more, and a last pass composites them.
//
//   aircraft [--window X Y WIDTH HEIGHT] [--gpu] [--shots COUNT]
//
// With --shots it saves so many pictures of one climb and descent as aircraft-N.png, and ends.
#include "models.hpp"

#include <cstdio>
#include <osg/CoordinateSystemNode>
#include <osg/Texture2D>
#include <osgDB/WriteFile>
#include <osgViewer/Viewer>
#include <welkin/welkin.h>

namespace
{

const double lat_deg = 52.5, lon_deg = 5.5, geoid_m = 43.0;
const double near_m = 4.0, far_m = 300e3, shadow_side_m = 24e3;
const double wave_s = 64.0;
const int shadow_texels = 128, environment_width = 32;

// Metres east, north and up from the origin: a wide circle, up among the clouds and down again.
osg::Vec3d flight_m(double time_s)
{
    const double turn = time_s * 90.0 / 4000.0;
    return {4000.0 * (1.0 - cos(turn)), 4000.0 * sin(turn),
            1200.0 - 400.0 * cos(2.0 * osg::PI * time_s / wave_s)};
}

osg::ref_ptr<osg::Texture2D> make_texture(int width, int height, GLenum format, GLenum channels)
{
    osg::ref_ptr<osg::Texture2D> texture = new osg::Texture2D;
    texture->setTextureSize(width, height);
    texture->setInternalFormat(format);
    texture->setSourceFormat(channels);
    texture->setSourceType(GL_FLOAT);
    texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
    texture->setWrap(osg::Texture::WRAP_S, osg::Texture::CLAMP_TO_EDGE);
    texture->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
    return texture;
}

osg::Vec3 to_vec3(const double three[3])
{
    return osg::Vec3d(three[0], three[1], three[2]);
}

// All that talks to welkin. It runs once the engine has drawn, with its context current.
struct Weather : osg::Camera::DrawCallback {
    Weather(int width, int height, osg::StateSet *set)
        : uniforms(set),
          depth(make_texture(width, height, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT)),
          radiance(make_texture(width, height, GL_RGBA32F_ARB, GL_RGBA)),
          transmittance(make_texture(width, height, GL_RGBA16F_ARB, GL_RGBA)),
          shadows(make_texture(shadow_texels, shadow_texels, GL_R16F, GL_RED)),
          environment(
              make_texture(environment_width, environment_width / 2, GL_RGBA32F_ARB, GL_RGBA))
    {
        osg::EllipsoidModel().computeLocalToWorldTransformFromLatLongHeight(
            osg::DegreesToRadians(lat_deg), osg::DegreesToRadians(lon_deg), geoid_m,
            local_to_earth);
        const char *options[][2] = {{"at", "52.5,5.5"},
                                    {"time", "2025-06-21T15:30Z"},
                                    {"cloud", "cumulus:base=1000,top=2200,cover=0.6"},
                                    {"quality", "live"}};
        failed = wk_scene_create(&scene, &err);
        for (const auto &option : options)
            failed = failed || wk_scene_set(scene, option[0], option[1], &err);
    }

    wk_host_point point_at(const osg::Vec3d &local_m) const
    {
        const osg::Vec3d at_m = local_m * local_to_earth;
        return {WK_EARTH_CENTRED, 0, 0, 0, {at_m.x(), at_m.y(), at_m.z()}, geoid_m};
    }

    static unsigned name_of(osg::Texture *texture, osg::State *state)
    {
        texture->apply(*state);
        state->haveAppliedTextureAttribute(state->getActiveTextureUnit(), texture);
        return texture->getTextureObject(state->getContextID())->id();
    }

    bool draw(const osg::Camera *camera, osg::State *state) const
    {
        osg::Vec3d eye, centre, up;
        camera->getViewMatrix().getLookAt(eye, centre, up);
        const osg::Vec3d forward = osg::Matrixd::transform3x3(centre - eye, local_to_earth);
        up = osg::Matrixd::transform3x3(up, local_to_earth);
        double left, right, bottom, top, near, far;
        camera->getProjectionMatrixAsFrustum(left, right, bottom, top, near, far);

        wk_host_view view = {};
        view.camera = {point_at(eye),
                       {forward.x(), forward.y(), forward.z()},
                       {up.x(), up.y(), up.z()},
                       left / near,
                       right / near,
                       bottom / near,
                       top / near,
                       depth->getTextureWidth(),
                       depth->getTextureHeight(),
                       {}};
        view.depth = {WK_DEPTH_STANDARD, near, far, nullptr, name_of(depth, state)};
        view.radiance.texture = name_of(radiance, state);
        view.transmittance.texture = name_of(transmittance, state);
        view.hides_terrain = view.hides_refraction = true;
        wk_scene_seek(scene, time_s);
        return wk_host_draw(host, scene, &view, &err) == WK_OK;
    }

    // These two are for the engine's next frame.
    bool light_aircraft() const
    {
        const wk_host_point aircraft = point_at(flight_m(time_s));
        wk_host_light light;
        double gain[3];
        if (wk_host_light_at(host, &aircraft, &light, &err) ||
            wk_host_weather_at(host, &aircraft, &at_aircraft, &err))
            return false;
        wk_host_exposure(host, gain);
        exposure += (to_vec3(gain) - exposure) * (exposure.x() > 0 ? 0.03f : 1.0f);
        set("exposure", exposure);
        set("to_sun", osg::Matrixd::transform3x3(local_to_earth, to_vec3(light.to_sun)));
        set("sun_lx", to_vec3(light.sun_lx));
        set("sky_lx", to_vec3(light.sky_lx));
        set("ambient_cd_m2", to_vec3(light.ambient_cd_m2));
        return true;
    }

    bool draw_maps(osg::State *state) const
    {
        // Whole texels, so that shadows do not crawl.
        const double texel_m = shadow_side_m / shadow_texels;
        const osg::Vec3d texels = flight_m(time_s) / texel_m;
        const osg::Vec3d below_m(texel_m * round(texels.x()), texel_m * round(texels.y()), 0);
        const wk_host_point ground = point_at(below_m),
                            above = point_at(below_m + osg::Vec3d(0, 0, 3000));
        const wk_host_image shadow_map = {nullptr, name_of(shadows, state)};
        const wk_host_image environment_map = {nullptr, name_of(environment, state)};
        wk_host_light on_ground, in_open;
        if (wk_host_light_at(host, &ground, &on_ground, &err) ||
            wk_host_light_at(host, &above, &in_open, &err) ||
            wk_host_shadow_map(host, &ground, shadow_side_m, shadow_texels, shadow_map, &err) ||
            wk_host_environment_map(host, environment_width, environment_map, &err))
            return false;
        set("open_sun_lx", to_vec3(in_open.sun_lx));
        set("ground_sky_lx", to_vec3(on_ground.sky_lx));
        set("shadow_square", below_m + osg::Vec3d(0, 0, shadow_side_m));
        return true;
    }

    void set(const char *name, const osg::Vec3 &value) const
    {
        uniforms->getOrCreateUniform(name, osg::Uniform::FLOAT_VEC3)->set(value);
    }

    void operator()(osg::RenderInfo &info) const override
    {
        failed = failed || (!host && wk_host_create(&desc, &host, &err)) ||
                 !draw(info.getCurrentCamera(), info.getState()) || !light_aircraft() ||
                 (frames++ % 8 == 0 && !draw_maps(info.getState()));
    }

    osg::StateSet *uniforms;
    osg::ref_ptr<osg::Texture2D> depth, radiance, transmittance, shadows, environment;
    osg::Matrixd local_to_earth;
    wk_host_desc desc = {{WK_DEVICE_AUTO, 0}, true};
    wk_scene *scene = nullptr;
    double time_s = 0.0;

    // The engine calls back through a const function.
    mutable wk_host *host = nullptr;
    mutable wk_host_weather at_aircraft = {};
    mutable osg::Vec3 exposure;
    mutable unsigned frames = 0;
    mutable wk_error err;
    mutable bool failed;
};

void bind(osg::Node *node, int unit, const char *name, osg::Texture *texture)
{
    node->getOrCreateStateSet()->setTextureAttribute(unit, texture);
    node->getOrCreateStateSet()->addUniform(new osg::Uniform(name, unit));
}

osg::ref_ptr<osg::Camera> make_models_pass(Weather *weather, osg::Texture *colour)
{
    const int width = colour->getTextureWidth(), height = colour->getTextureHeight();
    osg::ref_ptr<osg::Camera> camera = new osg::Camera;
    camera->setReferenceFrame(osg::Camera::ABSOLUTE_RF);
    camera->setRenderOrder(osg::Camera::PRE_RENDER);
    camera->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    camera->attach(osg::Camera::COLOR_BUFFER, colour);
    camera->attach(osg::Camera::DEPTH_BUFFER, weather->depth);
    camera->setViewport(0, 0, width, height);
    camera->setClearColor({0, 0, 0, 1});
    camera->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    camera->setProjectionMatrixAsPerspective(40.0, double(width) / height, near_m, far_m);
    camera->setPostDrawCallback(weather);
    bind(camera, 0, "shadows", weather->shadows);
    bind(camera, 1, "environment", weather->environment);
    return camera;
}

osg::ref_ptr<osg::Node> make_composite(const Weather *weather, osg::Texture *colour)
{
    osg::ref_ptr<osg::Node> quad =
        osg::createTexturedQuadGeometry({-1, -1, 0}, {2, 0, 0}, {0, 2, 0});
    quad->setCullingActive(false);
    bind(quad, 0, "host", colour);
    bind(quad, 1, "radiance", weather->radiance);
    bind(quad, 2, "transmittance", weather->transmittance);
    shade(quad, R"(#version 130
        out vec2 at;
        void main() { at = 0.5 + 0.5 * gl_Vertex.xy; gl_Position = gl_Vertex; })",
          R"(#version 130
        uniform sampler2D host, radiance, transmittance;
        uniform vec3 exposure;
        in vec2 at;
        void main() {
            vec3 seen = (texture(host, at) * texture(transmittance, at) + texture(radiance, at)).rgb;
            vec3 toned = 1.0 - exp(-pow(seen * exposure, vec3(1.25)));
            gl_FragColor = vec4(pow(toned, vec3(1.0 / 2.2)), 1);
        })");
    return quad;
}

// The aircraft banks into its turn, and the camera trails it, a little above and to the outside.
void fly(double time_s, osg::MatrixTransform *aircraft, osg::Camera *camera)
{
    const osg::Vec3d at_m = flight_m(time_s), way = flight_m(time_s + 0.1) - at_m;
    const osg::Matrixd heading = osg::Matrixd::rotate(-atan2(way.x(), way.y()), osg::Z_AXIS);
    const osg::Matrixd attitude = osg::Matrixd::rotate(0.2, osg::Y_AXIS) *
                                  osg::Matrixd::rotate(asin(way.z() / way.length()), osg::X_AXIS) *
                                  heading;
    aircraft->setMatrix(attitude * osg::Matrixd::translate(at_m));
    aircraft->getOrCreateStateSet()
        ->getOrCreateUniform("attitude", osg::Uniform::FLOAT_MAT4)
        ->set(osg::Matrixf(attitude));
    camera->setViewMatrixAsLookAt(at_m + osg::Vec3d(-11, -24, 4) * heading,
                                  at_m + osg::Vec3d(0, 0, 2), osg::Z_AXIS);
}

struct Photographer : osg::Camera::DrawCallback {
    void operator()(osg::RenderInfo &info) const override
    {
        const osg::Viewport *port = info.getCurrentCamera()->getViewport();
        image->readPixels(0, 0, port->width(), port->height(), GL_RGB, GL_UNSIGNED_BYTE);
    }
    osg::ref_ptr<osg::Image> image = new osg::Image;
};

} // namespace

int main(int argc, char **argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    int shots = 0;
    arguments.read("--shots", shots);
    const bool insists_on_gpu = arguments.read("--gpu");
    osgViewer::Viewer viewer(arguments);
    viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
    if (!viewer.getCamera()->getGraphicsContext())
        viewer.setUpViewInWindow(40, 40, 960, 540);
    viewer.realize();
    if (!viewer.isRealized()) {
        fprintf(stderr, "aircraft: cannot open a window\n");
        return 1;
    }

    const osg::Viewport *port = viewer.getCamera()->getViewport();
    const auto colour = make_texture(port->width(), port->height(), GL_RGBA32F_ARB, GL_RGBA);
    osg::ref_ptr<osg::Group> root = new osg::Group;
    osg::ref_ptr<Weather> weather =
        new Weather(port->width(), port->height(), root->getOrCreateStateSet());
    if (insists_on_gpu)
        weather->desc.renderer.device = WK_DEVICE_GPU;
    const auto camera = make_models_pass(weather, colour);
    const auto aircraft = make_aircraft();
    camera->addChild(aircraft);
    camera->addChild(make_fields());
    root->addChild(camera);
    root->addChild(make_composite(weather, colour));
    viewer.setSceneData(root);
    osg::ref_ptr<Photographer> photographer = new Photographer;
    if (shots > 0)
        viewer.getCamera()->setFinalDrawCallback(photographer);

    // A live sky sharpens over some frames, so each shot is the last of a few.
    const int frames_a_shot = 16;
    bool was_in_cloud = false;
    for (int frame = 0;
         !viewer.done() && !weather->failed && (shots <= 0 || frame < shots * frames_a_shot);
         frame++) {
        const int shot = frame / frames_a_shot;
        weather->time_s =
            shots > 0 ? wave_s * shot / shots + frame % frames_a_shot / 30.0 : viewer.elapsedTime();
        fly(weather->time_s, aircraft, camera);
        viewer.frame();
        const bool is_in_cloud = weather->at_aircraft.cloud_per_m > 1e-3;
        if (is_in_cloud != was_in_cloud)
            printf("%5.1f s: %s cloud, visibility %.0f m\n", weather->time_s,
                   is_in_cloud ? "into" : "out of", weather->at_aircraft.visibility_m);
        was_in_cloud = is_in_cloud;
        if (shots > 0 && (frame + 1) % frames_a_shot == 0)
            osgDB::writeImageFile(*photographer->image,
                                  "aircraft-" + std::to_string(shot) + ".png");
    }
    if (weather->failed)
        fprintf(stderr, "aircraft: %s\n", weather->err.message);
    viewer.getCamera()->getGraphicsContext()->makeCurrent();
    wk_host_destroy(weather->host);
    wk_scene_destroy(weather->scene);
    return weather->failed;
}
