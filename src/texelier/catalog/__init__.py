"""The built-in generators, each a class here: `from texelier.catalog import Brick`."""

from typing import TYPE_CHECKING, Any

import texelier
from texelier.catalog.lookup import class_name, generator
from texelier.catalog.lookup import generators as generators
from texelier.catalog.lookup import recipe as recipe

# For editors and type checkers. At run time a generator is imported when it is first used.
if TYPE_CHECKING:
    from texelier.catalog.cards.chain_link import ChainLink as ChainLink
    from texelier.catalog.cards.iron_grille import IronGrille as IronGrille
    from texelier.catalog.cards.leaf import Leaf as Leaf
    from texelier.catalog.cards.log_end import LogEnd as LogEnd
    from texelier.catalog.cards.stained_glass import StainedGlass as StainedGlass
    from texelier.catalog.cards.twig import Twig as Twig
    from texelier.catalog.cards.window import Window as Window
    from texelier.catalog.sprites.broadleaf import Broadleaf as Broadleaf
    from texelier.catalog.sprites.crack import Crack as Crack
    from texelier.catalog.sprites.flame import Flame as Flame
    from texelier.catalog.sprites.flower import Flower as Flower
    from texelier.catalog.sprites.frond import Frond as Frond
    from texelier.catalog.sprites.grass_tuft import GrassTuft as GrassTuft
    from texelier.catalog.sprites.leaf_sprite import LeafSprite as LeafSprite
    from texelier.catalog.sprites.leak import Leak as Leak
    from texelier.catalog.sprites.needle import Needle as Needle
    from texelier.catalog.sprites.petal import Petal as Petal
    from texelier.catalog.sprites.puff import Puff as Puff
    from texelier.catalog.sprites.reed import Reed as Reed
    from texelier.catalog.sprites.ring import Ring as Ring
    from texelier.catalog.sprites.scratch import Scratch as Scratch
    from texelier.catalog.sprites.shard import Shard as Shard
    from texelier.catalog.sprites.snowflake import Snowflake as Snowflake
    from texelier.catalog.sprites.soft_disc import SoftDisc as SoftDisc
    from texelier.catalog.sprites.spark import Spark as Spark
    from texelier.catalog.sprites.stain import Stain as Stain
    from texelier.catalog.surfaces.ashlar import Ashlar as Ashlar
    from texelier.catalog.surfaces.asphalt import Asphalt as Asphalt
    from texelier.catalog.surfaces.bamboo import Bamboo as Bamboo
    from texelier.catalog.surfaces.bark import Bark as Bark
    from texelier.catalog.surfaces.brick import Brick as Brick
    from texelier.catalog.surfaces.cactus_skin import CactusSkin as CactusSkin
    from texelier.catalog.surfaces.carpet import Carpet as Carpet
    from texelier.catalog.surfaces.chipboard import Chipboard as Chipboard
    from texelier.catalog.surfaces.chitin import Chitin as Chitin
    from texelier.catalog.surfaces.cloth import Cloth as Cloth
    from texelier.catalog.surfaces.cobblestone import Cobblestone as Cobblestone
    from texelier.catalog.surfaces.concrete import Concrete as Concrete
    from texelier.catalog.surfaces.corrugated import Corrugated as Corrugated
    from texelier.catalog.surfaces.cracked_earth import CrackedEarth as CrackedEarth
    from texelier.catalog.surfaces.dry_stone import DryStone as DryStone
    from texelier.catalog.surfaces.dust import Dust as Dust
    from texelier.catalog.surfaces.enamel import Enamel as Enamel
    from texelier.catalog.surfaces.encaustic import Encaustic as Encaustic
    from texelier.catalog.surfaces.fabric import Fabric as Fabric
    from texelier.catalog.surfaces.forest_floor import ForestFloor as ForestFloor
    from texelier.catalog.surfaces.granite import Granite as Granite
    from texelier.catalog.surfaces.grass import Grass as Grass
    from texelier.catalog.surfaces.grating import Grating as Grating
    from texelier.catalog.surfaces.gravel import Gravel as Gravel
    from texelier.catalog.surfaces.ground import Ground as Ground
    from texelier.catalog.surfaces.ice import Ice as Ice
    from texelier.catalog.surfaces.knit import Knit as Knit
    from texelier.catalog.surfaces.lava import Lava as Lava
    from texelier.catalog.surfaces.leather import Leather as Leather
    from texelier.catalog.surfaces.lichen import Lichen as Lichen
    from texelier.catalog.surfaces.marble import Marble as Marble
    from texelier.catalog.surfaces.metal import Metal as Metal
    from texelier.catalog.surfaces.moss import Moss as Moss
    from texelier.catalog.surfaces.mud import Mud as Mud
    from texelier.catalog.surfaces.obsidian import Obsidian as Obsidian
    from texelier.catalog.surfaces.paint import Paint as Paint
    from texelier.catalog.surfaces.panels import Panels as Panels
    from texelier.catalog.surfaces.paper import Paper as Paper
    from texelier.catalog.surfaces.parquet import Parquet as Parquet
    from texelier.catalog.surfaces.pavers import Pavers as Pavers
    from texelier.catalog.surfaces.plank import Plank as Plank
    from texelier.catalog.surfaces.plaster import Plaster as Plaster
    from texelier.catalog.surfaces.plastic import Plastic as Plastic
    from texelier.catalog.surfaces.polished_metal import PolishedMetal as PolishedMetal
    from texelier.catalog.surfaces.road import Road as Road
    from texelier.catalog.surfaces.rock import Rock as Rock
    from texelier.catalog.surfaces.roof_tiles import RoofTiles as RoofTiles
    from texelier.catalog.surfaces.rust import Rust as Rust
    from texelier.catalog.surfaces.sand import Sand as Sand
    from texelier.catalog.surfaces.shingle import Shingle as Shingle
    from texelier.catalog.surfaces.siding import Siding as Siding
    from texelier.catalog.surfaces.snow import Snow as Snow
    from texelier.catalog.surfaces.solar_panel import SolarPanel as SolarPanel
    from texelier.catalog.surfaces.stucco import Stucco as Stucco
    from texelier.catalog.surfaces.terrazzo import Terrazzo as Terrazzo
    from texelier.catalog.surfaces.thatch import Thatch as Thatch
    from texelier.catalog.surfaces.tiles import Tiles as Tiles
    from texelier.catalog.surfaces.travertine import Travertine as Travertine
    from texelier.catalog.surfaces.truchet import Truchet as Truchet
    from texelier.catalog.surfaces.wainscoting import Wainscoting as Wainscoting
    from texelier.catalog.surfaces.water import Water as Water
    from texelier.catalog.surfaces.wicker import Wicker as Wicker
    from texelier.catalog.surfaces.wood import Wood as Wood

__all__ = [class_name(name) for name in generators()]


def __getattr__(name: str) -> Any:
    if name in ("load_recipe", "save_recipe"):  # Released programs may import them from here.
        return getattr(texelier, name)
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return generator(name)


def __dir__() -> list[str]:
    return __all__
