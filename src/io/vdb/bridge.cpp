/* The only C++ in welkin. No exception leaves it. */
#include "io/vdb/bridge.h"

#include <cstring>
#include <fstream>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

using namespace openvdb;

template <typename Work> static bool guard(wk_error *err, Work work)
{
    try {
        initialize();
        errno = 0;
        work();
        return true;
    } catch (const std::ios::failure &) {
        snprintf(err->message, sizeof err->message, "%s",
                 errno ? strerror(errno) : "it ends too soon");
    } catch (const std::bad_alloc &) {
        snprintf(err->message, sizeof err->message, "out of memory");
    } catch (const std::exception &cause) {
        snprintf(err->message, sizeof err->message, "%s", cause.what());
    }
    return false;
}

template <typename T> static T metadata(const MetaMap &map, const char *name, T otherwise)
{
    const auto found = map.getMetadata<TypedMetadata<T>>(name);
    return found ? found->value() : otherwise;
}

static BBoxd world_bounds(const GridBase &grid, const CoordBBox &voxels, double margin)
{
    return grid.transform().indexToWorld(
        BBoxd(voxels.min().asVec3d() - margin, voxels.max().asVec3d() + margin));
}

/* Whether each axis of the voxels runs along one of the world's, and how long its step is. */
static bool find_steps(const math::Transform &transform, double cell[3])
{
    cell[0] = cell[1] = cell[2] = 0.0;
    for (int axis = 0; axis < 3 && transform.isLinear(); axis++) {
        Vec3d next(0.0);
        next[axis] = 1.0;
        const Vec3d step = transform.indexToWorld(next) - transform.indexToWorld(Vec3d(0.0));
        for (int along = 0; along < 3; along++)
            if (std::abs(step[along]) > (1.0 - 1e-10) * step.length())
                cell[along] = step.length();
    }
    return cell[0] > 0.0 && cell[1] > 0.0 && cell[2] > 0.0;
}

static void describe(const GridBase &grid, wk_vdb_grid *out)
{
    snprintf(out->name, sizeof out->name, "%s", grid.getName().c_str());
    out->is_scalar = grid.isType<FloatGrid>() || grid.isType<DoubleGrid>();
    out->is_level_set = grid.getGridClass() == GRID_LEVEL_SET;
    out->format = metadata(grid, "welkin_format", 0);
    out->radius_um = metadata(grid, "effective_radius_um", 0.0);

    CoordBBox voxels = grid.evalActiveVoxelBoundingBox();
    if (out->format > 0)
        voxels.expand(CoordBBox(Coord(0), Coord(metadata(grid, "welkin_size", Vec3i(1)) - 1)));
    if (voxels.empty())
        voxels = CoordBBox(Coord(0), Coord(0));
    wk_vdb_box &box = out->box;
    out->is_aligned = find_steps(grid.transform(), box.cell);
    const BBoxd bounds = world_bounds(grid, voxels, out->is_aligned ? 0.5 : 1.0);
    const Vec3d voxel = grid.transform().voxelSize(voxels.getCenter());
    for (int axis = 0; axis < 3; axis++) {
        if (!out->is_aligned)
            box.cell[axis] = std::min({voxel.x(), voxel.y(), voxel.z()});
        box.corner[axis] = bounds.min()[axis];
        box.size[axis] = std::round(bounds.extents()[axis] / box.cell[axis]);
    }
}

/* Through a stream that throws: io::File reads on past the end of a file that was cut short. */
static bool open_file(const char *path, wk_vdb_file *out, wk_error *err)
{
    return guard(err, [&] {
        std::ifstream bytes;
        bytes.exceptions(std::ios::failbit | std::ios::badbit);
        bytes.open(path, std::ios::binary);
        io::Stream stream(bytes, false);
        const GridPtrVec grids = *stream.getGrids();
        std::string creator = metadata(*stream.getMetadata(), "creator", std::string());
        out->grid_count = (int)std::min<size_t>(grids.size(), WK_VDB_MAX_GRIDS);
        for (int i = 0; i < out->grid_count; i++) {
            describe(*grids[i], &out->grids[i]);
            creator = creator.empty() ? grids[i]->getCreator() : creator;
        }
        snprintf(out->creator, sizeof out->creator, "%s", creator.c_str());
        out->contents = new GridPtrVec(grids);
    });
}

/* Trilinear, or the nearest voxel. Those that are not active hold nothing. */
template <typename Accessor> static double value_at(Accessor &voxels, Vec3d at, bool is_nearest)
{
    typename Accessor::ValueType value;
    if (is_nearest)
        return voxels.probeValue(Coord::round(at), value) ? value : 0.0;
    double sum = 0.0;
    for (const Coord &near : CoordBBox::createCube(Coord::floor(at), 2)) {
        const Vec3d share = Vec3d(1.0) - math::Abs(at - near.asVec3d());
        sum += voxels.probeValue(near, value) ? value * share.product() : 0.0;
    }
    return sum;
}

/* Visits only the cells about leaves and active tiles. */
template <typename Grid> static void sample(const Grid &grid, const wk_vdb_grid &to, wk_vdb_array a)
{
    const Vec3d corner(to.box.corner), cell(to.box.cell);
    const CoordBBox all(Coord(0), Coord::round(Vec3d(to.box.size) - 1.0));
    auto voxels = grid.getConstUnsafeAccessor();
    const auto fill = [&](const CoordBBox &part) {
        const BBoxd bounds = world_bounds(grid, part, to.is_aligned ? 0.0 : 1.0);
        CoordBBox cells(Coord::floor((bounds.min() - corner) / cell),
                        Coord::floor((bounds.max() - corner) / cell));
        cells.intersect(all);
        for (auto c = cells.beginXYZ(); c; ++c) {
            const Vec3d at = grid.worldToIndex(corner + ((*c).asVec3d() + 0.5) * cell);
            a.values[(*c).x() * a.strides[0] + (*c).y() * a.strides[1] + (*c).z() * a.strides[2]] =
                (float)value_at(voxels, at, to.is_aligned);
        }
    };
    for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf)
        if (!leaf->isEmpty())
            fill(leaf->getNodeBoundingBox());
    auto tile = grid.cbeginValueOn();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile)
        fill(tile.getBoundingBox());
}

static bool sample_grid(const wk_vdb_file *file, int index, wk_vdb_array to, wk_error *err)
{
    const GridBase &grid = *(*static_cast<GridPtrVec *>(file->contents))[index];
    return guard(err, [&] {
        if (grid.isType<FloatGrid>())
            sample(static_cast<const FloatGrid &>(grid), file->grids[index], to);
        else
            sample(static_cast<const DoubleGrid &>(grid), file->grids[index], to);
    });
}

static void close_file(wk_vdb_file *file)
{
    delete static_cast<GridPtrVec *>(file->contents);
}

/* Writes what io::File would, which does not notice a full disk. */
struct seekable_archive : io::Archive {
    using Archive::write;
};

static bool write_file(const char *path, const wk_vdb_grid *from, const float *values,
                       wk_error *err)
{
    return guard(err, [&] {
        const Vec3d cell(from->box.cell);
        const Coord size = Coord::round(Vec3d(from->box.size));
        const FloatGrid::Ptr grid = FloatGrid::create();
        grid->setName(from->name);
        grid->setGridClass(GRID_FOG_VOLUME);
        grid->transform().preScale(cell);
        grid->transform().postTranslate(Vec3d(from->box.corner) + 0.5 * cell);
        grid->insertMeta("units", StringMetadata("m-1"));
        grid->insertMeta("welkin_format", Int32Metadata(from->format));
        grid->insertMeta("welkin_size", Vec3IMetadata(size.asVec3i()));
        if (from->radius_um > 0.0)
            grid->insertMeta("effective_radius_um", DoubleMetadata(from->radius_um));
        auto voxels = grid->getUnsafeAccessor();
        for (auto c = CoordBBox(Coord(0), size.offsetBy(-1)).beginXYZ(); c; ++c, values++)
            if (*values > 0.0f)
                voxels.setValue(*c, *values);

        std::ofstream bytes;
        bytes.exceptions(std::ios::failbit | std::ios::badbit);
        bytes.open(path, std::ios::binary);
        seekable_archive().write(bytes, GridCPtrVec{grid}, true);
        bytes.close();
    });
}

const wk_vdb_calls *wk_vdb_bridge(void)
{
    static const wk_vdb_calls calls = {open_file, sample_grid, close_file, write_file};
    return &calls;
}
