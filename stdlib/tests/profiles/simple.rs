//! The 1.x versions: their texts, their reductions and their names.

use scarpia_stdlib::SimpleVersion::{self, Nfv, V1_0, V1_1, V1_2, V1_3};
use scarpia_stdlib::Standing::{NonNormative, Normative, OtherVersion};

use crate::document::{assert_complete, entries, lineage, parse, types};

const VERSIONS: [SimpleVersion; 5] = [V1_0, V1_1, V1_2, V1_3, Nfv];
const PRIMITIVES: [&str; 3] = ["range", "scalar-unit.size", "scalar-unit.frequency"];
const NODES: &str = "node_types";
const CAPABILITIES: &str = "capability_types";

fn names_in(text: &str) -> Vec<String> {
    types(&parse(text)).into_iter().map(|(_, name, _)| name.to_owned()).collect()
}

#[test]
fn the_text_defines_exactly_the_listed_types() {
    for version in VERSIONS {
        let file = parse(&version.text());
        assert_complete(&file, &PRIMITIVES);
        let defined: Vec<_> = types(&file).into_iter().map(|(section, name, _)| (section, name)).collect();
        assert_eq!(defined, version.types().map(|ty| (ty.section, ty.name)).collect::<Vec<_>>());
    }
}

#[test]
fn the_text_for_each_type_is_complete_and_keeps_its_lines() {
    for version in VERSIONS {
        let whole = version.text();
        for ty in version.types() {
            let text = version.text_for([(ty.section, ty.name)]);
            let file = parse(&text);
            assert!(file[ty.section][ty.name].is_mapping(), "{ty:?}");
            assert_complete(&file, &PRIMITIVES);
            for (section, types) in entries(&file).into_iter().skip(1) {
                assert!(types[version.find(section, "Root").unwrap().name].is_mapping(), "{section} for {ty:?}");
            }
            assert_eq!(text.lines().count(), whole.lines().count());
            assert!(text.lines().zip(whole.lines()).all(|(line, original)| line.is_empty() || line == original));
        }
    }
}

#[test]
fn a_reduced_text_has_nothing_that_is_not_needed() {
    let port = V1_3.text_for([("data_types", "PortDef"), (NODES, "Nonsense"), ("data_types", "tosca:PortDef")]);
    assert_eq!(names_in(&port), ["tosca.datatypes.Root", "tosca.datatypes.network.PortDef"]);
    assert_eq!(V1_3.text_for([]).trim_end(), "tosca_definitions_version: tosca_simple_yaml_1_3");
    assert!(!V1_3.text_for([(NODES, "Compute")]).contains("SoftwareComponent"));
}

#[test]
fn normative_types_need_only_normative_types() {
    for version in VERSIONS {
        let normative = version.types().filter(|ty| ty.standing == Normative);
        let file = parse(&version.text_for(normative.map(|ty| (ty.section, ty.name))));
        for (section, name, _) in types(&file) {
            assert_eq!(version.find(section, name).unwrap().standing, Normative, "{name} in {version:?}");
        }
    }
}

#[test]
fn short_names_are_found_in_their_section() {
    for (version, section, short, full) in [
        (V1_3, NODES, "Root", "tosca.nodes.Root"),
        (V1_3, NODES, "Compute", "tosca.nodes.Compute"),
        (V1_3, NODES, "Network", "tosca.nodes.network.Network"),
        (V1_3, NODES, "BlockStorage", "tosca.nodes.Storage.BlockStorage"),
        (V1_0, NODES, "BlockStorage", "tosca.nodes.BlockStorage"),
        (Nfv, NODES, "VDU.Compute", "tosca.nodes.nfv.VDU.Compute"),
        (V1_3, CAPABILITIES, "Compute", "tosca.capabilities.Compute"),
        (V1_3, CAPABILITIES, "Endpoint.Admin", "tosca.capabilities.Endpoint.Admin"),
        (V1_3, CAPABILITIES, "network.Bindable", "tosca.capabilities.network.Bindable"),
        (V1_3, "interface_types", "Standard", "tosca.interfaces.node.lifecycle.Standard"),
        (V1_3, "artifact_types", "Bash", "tosca.artifacts.Implementation.Bash"),
        (V1_3, "relationship_types", "HostedOn", "tosca.relationships.HostedOn"),
    ] {
        for name in [short, &format!("tosca:{short}"), full] {
            assert_eq!(version.find(section, name).map(|ty| ty.name), Some(full), "{name}");
        }
    }
    assert_eq!(V1_3.find(NODES, "HostedOn"), None);
    assert_eq!(V1_3.find(NODES, "compute"), None);
}

#[test]
fn standing_depends_on_the_version() {
    let standings = |name| VERSIONS.map(|version| version.find(NODES, name).map(|ty| ty.standing));
    let own = Some(Normative);
    let other = Some(OtherVersion);
    assert_eq!(standings("tosca.nodes.BlockStorage"), [own, own, other, other, own]);
    assert_eq!(standings("tosca.nodes.Storage.BlockStorage"), [other, own, own, own, other]);
    assert_eq!(standings("tosca.nodes.DBMS.MySQL"), [Some(NonNormative); 5]);
    assert_eq!(standings("tosca.nodes.nfv.VDU"), [None, None, None, None, own]);
}

#[test]
fn every_version_of_compute_has_memory_and_takes_either_block_storage() {
    for version in VERSIONS {
        let file = parse(&version.text());
        let compute = &file[NODES]["tosca.nodes.Compute"];
        let host = lineage(&file, CAPABILITIES, compute["capabilities"]["host"]["type"].as_str().unwrap());
        assert!(host.contains(&"tosca.capabilities.Container"));
        for property in ["num_cpus", "cpu_frequency", "mem_size", "disk_size"] {
            assert!(host.iter().any(|ty| file[CAPABILITIES][ty]["properties"][property]["required"] == false));
        }
        let storage = compute["requirements"][0]["local_storage"]["node"].as_str().unwrap();
        for name in ["tosca.nodes.BlockStorage", "tosca.nodes.Storage.BlockStorage"] {
            assert!(lineage(&file, NODES, name).contains(&storage), "{name} in {version:?}");
        }
    }
}
