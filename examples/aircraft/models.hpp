// The host's own world: an aircraft and a plain of fields. Their shaders give cd/m2.
#ifndef AIRCRAFT_MODELS_HPP
#define AIRCRAFT_MODELS_HPP

#include <osg/Geometry>
#include <osg/MatrixTransform>
#include <osg/Program>
#include <osg/ShapeDrawable>

inline void shade(osg::Node *node, const char *vertex, const char *fragment)
{
    auto *program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, vertex));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, fragment));
    node->getOrCreateStateSet()->setAttributeAndModes(program);
}

// x is to its right, y ahead and z up. Light comes in east, north and up, and `attitude` turns into
// those axes.
inline osg::ref_ptr<osg::MatrixTransform> make_aircraft()
{
    osg::ref_ptr<osg::MatrixTransform> aircraft = new osg::MatrixTransform;
    auto add = [&](osg::Shape *shape, osg::Vec3 colour) {
        auto *part = new osg::ShapeDrawable(shape);
        part->setColor(osg::Vec4(colour, 1));
        aircraft->addChild(part);
    };
    const osg::Vec3 white(0.7f, 0.7f, 0.7f), red(0.6f, 0.02f, 0.02f), dark(0.01f, 0.015f, 0.02f);
    auto *body = new osg::Capsule({0, 0.8f, 0}, 0.65f, 2.8f);
    body->setRotation(osg::Quat(osg::PI_2, osg::X_AXIS));
    auto *boom = new osg::Cone({0, -1.9f, 0}, 0.65f, 5.2f);
    boom->setRotation(osg::Quat(osg::PI_2, osg::X_AXIS));
    add(body, white);
    add(boom, white);
    add(new osg::Sphere({0, 0.9f, 0.42f}, 0.55f), dark);
    add(new osg::Box({0, 0.6f, -0.3f}, 9.0f, 1.5f, 0.16f), white);
    for (float side : {-5.0f, 5.0f})
        add(new osg::Box({side, 0.6f, -0.3f}, 1.0f, 1.5f, 0.16f), red);
    add(new osg::Box({0, -4.6f, 0.1f}, 3.6f, 0.9f, 0.1f), red);
    add(new osg::Box({0, -4.6f, 0.8f}, 0.1f, 1.0f, 1.5f), red);
    shade(aircraft, R"(#version 130
        uniform mat4 attitude;
        out vec3 normal, look, albedo;
        void main() {
            normal = mat3(attitude) * gl_Normal;
            look = mat3(attitude) * (gl_Vertex.xyz - gl_ModelViewMatrixInverse[3].xyz);
            albedo = gl_Color.rgb;
            gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
        })",
          R"(#version 130
        uniform vec3 to_sun, sun_lx, sky_lx, ambient_cd_m2;
        uniform sampler2D environment;
        in vec3 normal, look, albedo;
        const float pi = 3.14159265;
        void main() {
            vec3 n = normalize(normal), mirrored = reflect(normalize(look), n);
            vec3 diffuse = max(mix(ambient_cd_m2, sky_lx / pi, n.z), 0.2 * ambient_cd_m2);
            vec3 matt = albedo * (sun_lx * max(dot(n, to_sun), 0.0) / pi + diffuse);
            vec2 turns = vec2(atan(mirrored.x, mirrored.y) / 2.0, asin(mirrored.z)) / pi;
            float fresnel = 0.04 + 0.96 * pow(1.0 - abs(dot(n, mirrored)), 5.0);
            gl_FragColor = vec4(mix(matt, textureLod(environment, 0.5 + turns, 0.0).rgb, fresnel), 1);
        })");
    return aircraft;
}

// At sea level, in metres east and north of the origin, and curved with the Earth.
inline osg::ref_ptr<osg::Geometry> make_fields()
{
    const int reach = 40;
    const float cell_m = 5000;
    auto *corners = new osg::Vec3Array;
    for (int row = -reach; row < reach; row++)
        for (int column = -reach; column < reach; column++)
            for (int corner : {0, 1, 3, 0, 3, 2}) {
                const osg::Vec2 at_m(cell_m * (column + corner % 2), cell_m * (row + corner / 2));
                corners->push_back({at_m, -at_m.length2() / (2 * 6371e3f)});
            }
    osg::ref_ptr<osg::Geometry> fields = new osg::Geometry;
    fields->setVertexArray(corners);
    fields->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, corners->size()));
    shade(fields, R"(#version 130
        out vec2 at_m;
        void main() {
            at_m = gl_Vertex.xy;
            gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
        })",
          R"(#version 130
        uniform vec3 to_sun, open_sun_lx, ground_sky_lx, shadow_square; // its centre, and its side
        uniform sampler2D shadows;
        in vec2 at_m;
        void main() {
            vec2 plots = mat2(0.9, 0.4, -0.3, 0.6) * at_m / 260.0;
            float crop = fract(sin(dot(floor(plots), vec2(12.7, 31.1))) * 437.5);
            crop = mix(crop, 0.55, smoothstep(0.2, 1.0, length(fwidth(plots))));
            vec3 albedo = mix(vec3(0.04, 0.08, 0.02), vec3(0.2, 0.18, 0.07), crop * crop);
            vec2 place = (at_m - shadow_square.xy) / shadow_square.z;
            float sunny = mix(texture(shadows, place + 0.5).r, 0.4, smoothstep(0.4, 0.5, length(place)));
            gl_FragColor = vec4(albedo * (open_sun_lx * sunny * to_sun.z + ground_sky_lx) / 3.14159, 1);
        })");
    return fields;
}

#endif
