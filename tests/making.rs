//! Meshes and cutting sheets.

use std::collections::{BTreeMap, BTreeSet};

use polycover::{Board, Kit, Lattice, Piece, Puzzle, Source};

const ROOT_3: f64 = 1.732_050_807_568_877_2;

fn kit(lattice: Lattice, cells: &[[i32; 3]]) -> Kit {
    let board = Board::new(lattice, cells.iter().copied()).unwrap();
    Kit::of_puzzle(&Puzzle::new(board).pieces([Piece::new("a", cells.iter().copied())])).unwrap()
}

/// The volume of an STL file's solid, once its triangles are known to make one ring around each vertex. Then each edge is
/// met once in each direction.
fn volume(stl: &[u8]) -> f64 {
    assert_eq!(stl.len(), 84 + 50 * u32::from_le_bytes(stl[80..84].try_into().unwrap()) as usize);
    let (mut rings, mut volume) = (BTreeMap::<_, BTreeMap<_, _>>::new(), 0.0);
    for facet in stl[84..].chunks(50) {
        let vectors = Vec::from_iter(facet.chunks_exact(12));
        for k in 0..3 {
            let [at, from, to] = [k, k + 1, k + 2].map(|corner| vectors[1 + corner % 3]);
            assert!(at != from && rings.entry(at).or_default().insert(from, to).is_none());
        }
        let number = |bytes: &[u8]| f64::from(f32::from_le_bytes(bytes[..4].try_into().unwrap()));
        let [normal, a, b, c] = [0, 1, 2, 3].map(|k| [0, 4, 8].map(|at| number(&vectors[k][at..])));
        let cross = [[1, 2], [2, 0], [0, 1]]
            .map(|[i, j]| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]));
        let dot = |other: [f64; 3]| (0..3).map(|k| cross[k] * other[k]).sum::<f64>();
        assert!((dot(normal) / dot(cross).sqrt() - 1.0).abs() < 1e-6);
        volume += dot(a) / 6.0;
    }
    for ring in rings.values() {
        let walk = std::iter::successors(ring.keys().next(), |from| Some(&ring[*from]));
        assert_eq!(BTreeSet::from_iter(walk.take(ring.len() + 1)).len(), ring.len());
    }
    volume
}

#[test]
fn meshes_are_manifolds_of_the_right_volume() {
    // The area of a cell whose edge is 1, and the radius of the circle within it.
    for (lattice, layers, area, radius) in [
        (Lattice::Square, 1, 1.0, 0.5),
        (Lattice::Cube, 3, 1.0, 0.5),
        (Lattice::Hex, 1, 1.5 * ROOT_3, ROOT_3 / 2.0),
        (Lattice::Triangle, 2, ROOT_3 / 4.0, ROOT_3 / 6.0),
    ] {
        for seed in 0..150 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let all = (0..16 * layers).map(|k| [k % 4 - 2, k / 4 % 4 - 2, k / 16]);
            let cells = Vec::from_iter(all.filter(|&cell| cell == [0; 3] || rng.u64(..10) < seed % 10));
            let most = cells.len() as f64 * area * 1000.0;
            for clearance in [0.0, 1e-9, 0.2, 2.5] {
                let volume = volume(&kit(lattice, &cells).clearance(clearance).meshes().unwrap()[0].stl());
                let inset = clearance.max(0.01) / 20.0;
                let least = most * (1.0 - inset / radius).powi(2) * (1.0 - 2.0 * inset);
                assert!((least - 0.01..most + 0.01).contains(&volume), "{lattice}, seed {seed}, {clearance}");
                let expected = if clearance == 0.0 { most } else { least };
                assert!(cells.len() > 1 || (volume - expected).abs() < 0.01);
            }
        }
    }
}

#[test]
fn from_above_a_mesh_is_as_it_is_drawn() {
    let has_corner =
        |kit: Kit, corner| kit.clearance(0.0).meshes().unwrap()[0].triangles().concat().contains(&corner);
    // The foot of an L is in its last row, which is nearest.
    let foot = [20.0, 0.0, 0.0];
    assert!(has_corner(kit(Lattice::Square, &[[0, 0, 0], [0, 1, 0], [0, 2, 0], [1, 2, 0]]), foot));
    let file = "<puzzle version='2'><shapes><voxel x='2' y='3' z='1'>#_#_##</voxel></shapes>
        <problems><problem><shapes><shape id='0'/></shapes><result id='0'/></problem></problems></puzzle>";
    assert!(!has_corner(Kit::of_puzzle(&Source::new("a.xmpuzzle", file).puzzle().unwrap()).unwrap(), foot));
}

#[test]
fn file_names_are_safe_and_different() {
    let names = ["a_3", "a", "A", "../x", "-rf", "nul", "é\n", "", &"長".repeat(99)];
    let meshes = Kit::new(names.map(|name| Piece::new(name, [[0, 0]]))).meshes().unwrap();
    let stems = ["a_3", "a", "A_3_3", "___x", "_rf", "nul_6", "é_", "_8", &"長".repeat(40)];
    assert_eq!(
        Vec::from_iter(meshes.iter().map(|mesh| mesh.file_name())),
        stems.map(|stem| format!("{stem}.stl"))
    );
}

#[test]
fn a_sheet_has_each_copy_and_the_tray_apart_and_to_scale() {
    let standing = Piece::new("<L>", [[0, 0, 0], [0, 1, 0], [0, 0, 1]]).count(..);
    let puzzle = Puzzle::new(Board::parse("3x3x1", None).unwrap()).pieces([standing]);
    let hexagons =
        Puzzle::new(Board::new(Lattice::Hex, [[0, 0]]).unwrap()).pieces([Piece::new("a", [[0, 0]])]);
    // The first is the tray's opening, and the second its rim.
    let hexagon = 150.0 * ROOT_3;
    for (puzzle, areas) in [
        (puzzle, &[900.0, 2500.0, 300.0, 300.0, 300.0][..]),
        (hexagons, &[hexagon, 40.0 * (20.0 + 10.0 * ROOT_3), hexagon]),
    ] {
        let svg = Kit::of_puzzle(&puzzle).unwrap().cutting_sheet().unwrap();
        let paths = Vec::from_iter(svg.split(" d=\"").skip(1).flat_map(|rest| {
            let point =
                |text: &str| Vec::from_iter(text.split(' ').map(|number| number.parse::<f64>().unwrap()));
            let closed = rest.split_once("Z\"").unwrap().0.split('Z');
            closed.map(move |path| Vec::from_iter(path[1..].split('L').map(point)))
        }));
        assert!(paths.len() == areas.len() && svg.contains("mm\"") && !svg.contains("<L>"));
        for (path, area) in paths.iter().zip(areas) {
            let twice: f64 =
                path.iter().zip(path.iter().cycle().skip(1)).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum();
            assert!((twice / 2.0 - area).abs() < 0.1, "{svg}");
        }
        for (index, later) in paths.iter().enumerate().skip(2) {
            let is_before =
                |earlier: &Vec<Vec<f64>>, k: usize| earlier.iter().all(|a| later.iter().all(|b| a[k] < b[k]));
            assert!(
                paths[..index].iter().all(|earlier| is_before(earlier, 0) || is_before(earlier, 1)),
                "{svg}"
            );
        }
    }
}

#[cfg(all(feature = "cli", unix))]
#[test]
fn the_command_makes_files_and_loses_none() {
    let shell = crate::shell::Shell::new();
    let loose = "board = '2x2'\n[[piece]]\nname = 'bow'\nshape = '#./.#'\ncount = 2";
    std::fs::write(shell.path("bow.stl"), loose).unwrap();
    let (status, out, err) =
        shell.run("polycover pieces bow.stl --stl new/parts --cut a.svg --json && ls new/parts");
    assert!(
        status == 0 && out.ends_with("}\nbow.stl\n") && err.contains("`bow` would fall into loose parts"),
        "{err}"
    );
    assert_eq!(shell.prints("grep -c '<path' a.svg"), "3");
    assert_eq!(shell.prints("polycover pieces --example ball-pyramid --json | grep -c cells"), "12");
    assert_eq!(shell.prints("echo x > soma; polycover pieces soma --json | grep -c cells"), "7");
    for (arguments, words) in [
        ("bow.stl --stl .", "already uses"),
        ("bow.stl --stl new --output new/bow.stl", "already uses"),
        ("soma --stl bow.stl", "cannot write"),
        ("L3 --cut bow.stl", "--cut writes only SVG"),
        ("L3 --cut a.svg --svg a.svg", "already uses"),
        ("soma --stl none --cut none.svg", "is not flat"),
        ("L3:any --cut none.svg", "any number of copies"),
        ("L3:4000000000 --cut none.svg", "too many to make"),
        ("9999x9999 --stl none", "too many to make"),
        ("1x200000 --stl none", "too large to make"),
        ("L3 --stl none --size nan", "from 1 to 1000"),
        ("L3 --stl none --clearance -1", "from 0 to 2.5"),
        ("L3 --size 5", "--stl"),
        ("--example ball-pyramid --stl none", "of balls"),
        ("--example queens", "no puzzle"),
        ("calendar", "--example calendar"),
        ("missing.toml", "missing.toml"),
    ] {
        shell.fails(&format!("polycover pieces {arguments}"), 2, words);
    }
    assert_eq!(shell.prints("cat bow.stl; find . -name 'none*'"), loose);
}
