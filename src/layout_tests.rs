//! Holds the code to the tables in `docs/architecture.md`: imports go one way, with no exceptions.

use crate::gpu::source::SHADERS;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::Visit;

/// A module's path from the crate's root, or a shader's folder and file.
type Name = Vec<String>;
type Graph = BTreeMap<Name, BTreeSet<Name>>;

#[derive(Default)]
struct Module {
    children: Vec<String>,
    /// Every `use`, by the name that it brings in.
    imports: BTreeMap<String, Name>,
    /// The paths that it depends on. To export a name again is not to depend on it.
    paths: Vec<Name>,
}

impl Module {
    fn add_use(&mut self, tree: &syn::UseTree, prefix: &[String], is_export: bool) {
        let longer = |name: &syn::Ident| {
            prefix
                .iter()
                .cloned()
                .chain((name != "self").then(|| name.to_string()))
                .collect::<Name>()
        };
        let (path, alias) = match tree {
            syn::UseTree::Path(step) if step.ident == "self" => {
                return self.add_use(&step.tree, prefix, is_export);
            }
            syn::UseTree::Path(step) => {
                return self.add_use(&step.tree, &longer(&step.ident), is_export);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|one| self.add_use(one, prefix, is_export));
            }
            syn::UseTree::Glob(_) => return self.paths.push(prefix.to_vec()),
            syn::UseTree::Name(end) => (longer(&end.ident), None),
            syn::UseTree::Rename(end) => (longer(&end.ident), Some(end.rename.to_string())),
        };
        self.paths.extend((!is_export).then(|| path.clone()));
        self.imports.insert(alias.unwrap_or(path[path.len() - 1].clone()), path);
    }
}

fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    attributes.iter().any(|one| match &one.meta {
        syn::Meta::List(list) => {
            list.path.is_ident("cfg") && list.tokens.to_string().contains("test")
        }
        meta => meta.path().is_ident("test"),
    })
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Mod(syn::ItemMod { attrs, .. })
            | syn::Item::Fn(syn::ItemFn { attrs, .. })
            | syn::Item::Use(syn::ItemUse { attrs, .. })
                if is_for_tests(attrs) => {}
            syn::Item::Mod(child) if child.content.is_none() => {
                self.children.push(child.ident.to_string())
            }
            syn::Item::Use(item) => {
                self.add_use(&item.tree, &[], !matches!(item.vis, syn::Visibility::Inherited))
            }
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|step| step.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}

fn read_modules(name: Name, all: &mut BTreeMap<Name, Module>) {
    let stem = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name.join("/"));
    let files = [stem.join("lib.rs"), stem.join("mod.rs"), stem.with_extension("rs")];
    let text = files.iter().find_map(|file| std::fs::read_to_string(file).ok()).unwrap();
    let mut module = Module::default();
    module.visit_file(&syn::parse_file(&text).unwrap());
    module
        .children
        .iter()
        .for_each(|child| read_modules([&name[..], std::slice::from_ref(child)].concat(), all));
    all.insert(name, module);
}

/// The module that defines what a path names, through any re-exports.
fn resolve(all: &BTreeMap<Name, Module>, from: &[String], path: &[String]) -> Name {
    let Some((step, rest)) = path.split_first() else { return from.to_vec() };
    let module = &all[from];
    match (step.as_str(), module.imports.get(step)) {
        ("crate", _) => resolve(all, &[], rest),
        ("super", _) => resolve(all, &from[..from.len() - 1], rest),
        _ if module.children.contains(step) => resolve(all, &[from, &path[..1]].concat(), rest),
        (_, Some(import)) if import[0] != *step => resolve(all, from, &[import, rest].concat()),
        _ => from.to_vec(),
    }
}

/// The names in the first column of the table under a heading.
fn table(heading: &str) -> Vec<&'static str> {
    let section = include_str!("../docs/architecture.md").split(heading).nth(1).unwrap();
    let rows = section
        .lines()
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect()
}

/// A way around in the graph of names that are cut to `depth` steps.
fn cycle(graph: &Graph, depth: usize) -> Option<Vec<String>> {
    let cut = |name: &Name| name[..depth.min(name.len())].join("/");
    let pairs = graph.iter().flat_map(|(from, all)| all.iter().map(|to| (cut(from), cut(to))));
    let mut edges: BTreeSet<_> = pairs.filter(|(from, to)| from != to).collect();
    // An edge to something that imports nothing is on no cycle.
    while let Some(end) =
        edges.iter().find(|edge| edges.iter().all(|next| next.0 != edge.1)).cloned()
    {
        edges.retain(|edge| edge.1 != end.1);
    }
    let mut way = vec![edges.first()?.0.clone()];
    while !way[..way.len() - 1].contains(&way[way.len() - 1]) {
        way.push(edges.iter().find(|edge| edge.0 == way[way.len() - 1])?.1.clone());
    }
    let start = way.iter().position(|name| Some(name) == way.last())?;
    Some(way.split_off(start))
}

fn assert_one_way(graph: &Graph, order: &[&str]) {
    let tops: BTreeSet<_> = graph.keys().filter_map(|name| Some(name.first()?.as_str())).collect();
    assert_eq!(tops, order.iter().copied().collect(), "docs/architecture.md lists each folder");
    let rank =
        |name: &Name| order.iter().position(|top| Some(*top) == name.first().map(String::as_str));
    let edges = graph.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to)));
    let backward = edges.filter(|(from, to)| !from.is_empty() && rank(to) > rank(from));
    let backward: Vec<_> =
        backward.map(|(from, to)| format!("{} uses {}", from.join("/"), to.join("/"))).collect();
    let cycles: BTreeSet<_> = (1..6).filter_map(|depth| cycle(graph, depth)).collect();
    assert!(
        backward.is_empty() && cycles.is_empty(),
        "against docs/architecture.md: {backward:#?} {cycles:?}"
    );
}

#[test]
fn a_folder_uses_only_those_before_it_and_no_files_import_each_other() {
    let mut all = BTreeMap::new();
    read_modules(Vec::new(), &mut all);
    let uses = |(name, module): (&Name, &Module)| {
        (name.clone(), module.paths.iter().map(|path| resolve(&all, name, path)).collect())
    };
    let graph: Graph = all.iter().map(uses).collect();
    // It is imported as `crate::View`.
    assert!(
        graph[&vec!["planet".to_owned()]].contains(&vec!["camera".to_owned(), "view".to_owned()])
    );
    assert_one_way(&graph, &table("## Folders"));
}

#[test]
fn shaders_import_one_way_too() {
    let name = |path: &str| path.split(['/', '\\']).map(String::from).collect::<Name>();
    let imports = |file: &include_dir::File| {
        let paths =
            file.contents_utf8().unwrap().lines().filter_map(|line| line.strip_prefix("#import "));
        (name(file.path().to_str().unwrap()), paths.map(name).collect())
    };
    let graph: Graph = SHADERS.dirs().flat_map(|folder| folder.files()).map(imports).collect();
    assert_one_way(&graph, &table("## Shaders"));
}

#[test]
fn a_cycle_is_found_between_files_and_between_folders_whose_files_have_none() {
    let name = |path: &str| path.split('/').map(String::from).collect::<Name>();
    let graph =
        |edges: [[&str; 2]; 2]| edges.map(|[from, to]| (name(from), [name(to)].into())).into();
    let (files, folders) =
        (graph([["a/x", "a/y"], ["a/y", "a/x"]]), graph([["a/x", "b/x"], ["b/y", "a/y"]]));
    assert_eq!(
        [1, 2].map(|depth| [&files, &folders].map(|one| cycle(one, depth).is_some())),
        [[false, true], [true, false]]
    );
}
