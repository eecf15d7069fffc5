//! The registry of diagnostic codes. It drives `explain`, the manual, SARIF rules and the editor.
//!
//! A released code never changes its meaning. Each has a page of the same name in `explanations/`.

/// How a finding counts unless options say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    /// A departure from the standard that real files make: a warning, and an error under `--strict`.
    Tolerated,
    Warning,
    /// A warning about something that the service does not use, which `--deny warnings` leaves alone.
    Note,
}

macro_rules! codes {
    ($($variant:ident $name:literal $level:ident $summary:literal)*) => {
        /// A kind of finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &'static [Code] = &[$(Self::$variant),*];

            /// The name that messages and options use, such as `unknown-type`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it means, in one sentence.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }

            /// Why it matters and how to mend it, with an example, as Markdown.
            pub fn explanation(self) -> &'static str {
                match self { $(Self::$variant => include_str!(concat!("explanations/", $name, ".md")),)* }
            }

            #[doc(hidden)]
            pub fn level(self) -> Level {
                match self { $(Self::$variant => Level::$level,)* }
            }
        }
    };
}

impl Code {
    /// The code of that name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

codes! {
    InvalidEncoding "invalid-encoding" Error "The file is not text in an encoding that YAML allows."
    YamlSyntax "yaml-syntax" Error "The file is not valid YAML."
    DuplicateKey "duplicate-key" Tolerated "A map has the same key twice."
    UnknownTag "unknown-tag" Tolerated "A value has a YAML tag that TOSCA does not define."
    LimitExceeded "limit-exceeded" Error "The input is larger or deeper than a limit allows."
    MissingVersion "missing-version" Tolerated "The file does not say which version of TOSCA it is written in."
    UnknownVersion "unknown-version" Error "The file is written in a dialect that Scarpia does not read."
    NonstandardVersion "nonstandard-version" Tolerated "The version string is a known variant of a standard one."
    VersionNotFirst "version-not-first" Tolerated "`tosca_definitions_version` is not the first key."
    UnknownKeyname "unknown-keyname" Tolerated "A definition has a key that TOSCA does not define there."
    ForeignKeyname "foreign-keyname" Tolerated "A keyname belongs to another version of TOSCA."
    MissingKeyname "missing-keyname" Error "A definition lacks a key that it must have."
    MisplacedKeyname "misplaced-keyname" Error "A keyname is not allowed in this place, or beside another."
    IneffectiveKeyname "ineffective-keyname" Tolerated "A keyname stands where the standard gives it no meaning."
    WrongShape "wrong-shape" Error "A keyname holds the wrong kind of YAML value."
    NonstandardShape "nonstandard-shape" Tolerated "A map stands where the standard has a list, or the other way round."
    EmptySection "empty-section" Tolerated "A section is present but empty."
    ImportNotFound "import-not-found" Error "An imported file does not exist."
    ImportFailed "import-failed" Error "An imported file cannot be fetched or read."
    InvalidImport "invalid-import" Error "An import is not allowed as it is written."
    NonstandardImport "nonstandard-import" Tolerated "An import is found only from the root of the package."
    UnknownProfile "unknown-profile" Error "No profile has this name."
    UnknownRepository "unknown-repository" Error "No repository has this name."
    InvalidPackage "invalid-package" Error "A CSAR is damaged, or does not say which file is its entry."
    NonstandardPackage "nonstandard-package" Tolerated "A CSAR lacks metadata that its version of the standard requires."
    InvalidConfig "invalid-config" Error "A scarpia.toml or scarpia.lock cannot be used."
    UnknownType "unknown-type" Error "No type of this kind has this name."
    UnknownNamespace "unknown-namespace" Error "No import has this namespace prefix."
    DuplicateDefinition "duplicate-definition" Tolerated "Two definitions have one name in one namespace."
    RedefinedNormativeType "redefined-normative-type" Tolerated "A file defines a normative type again."
    NonstandardType "nonstandard-type" Tolerated "A type is not normative in the file's version of TOSCA."
    UnimportedType "unimported-type" Tolerated "A file uses a type that only some other file imports."
    ShadowedDefinition "shadowed-definition" Warning "A definition hides one of the same name that its file imports."
    IgnoredKeyname "ignored-keyname" Warning "Something is accepted, and has no effect."
    NonstandardDefinition "nonstandard-definition" Tolerated "A definition departs from the standard in a way that real profiles do."
    NonstandardPath "nonstandard-path" Warning "A TOSCA 2.0 path is written as in Simple Profile."
    NonstandardTarget "nonstandard-target" Tolerated "A named target departs from what its requirement asks for, and the relationship is made."
    TypeCycle "type-cycle" Error "A type derives from itself."
    InvalidDefinition "invalid-definition" Error "A definition breaks a rule of its kind."
    InvalidRefinement "invalid-refinement" Error "A definition conflicts with the one that it inherits."
    FixedValue "fixed-value" Error "A fixed value or mapping is set again."
    TypeMismatch "type-mismatch" Error "A value does not have the type that its place needs."
    InvalidLiteral "invalid-literal" Error "Text is not a valid version, timestamp, scalar, pattern or the like."
    NonstandardBoolean "nonstandard-boolean" Tolerated "A boolean is not spelled `true` or `false`."
    QuotedNumber "quoted-number" Tolerated "A number or boolean is written as a string."
    UnquotedString "unquoted-string" Tolerated "A number or boolean stands where a string is needed."
    LeadingZero "leading-zero" Tolerated "An integer starts with a zero, which YAML versions read differently."
    UnknownUnit "unknown-unit" Error "A scalar has a unit that its type does not define."
    ValidationFailed "validation-failed" Error "A value breaks a validation clause or constraint."
    MissingProperty "missing-property" Error "A required property has no value."
    UnknownProperty "unknown-property" Error "The type has no property of this name."
    UnknownAttribute "unknown-attribute" Error "The type has no attribute of this name."
    UnknownCapability "unknown-capability" Error "The node has no capability of this name."
    UnknownRequirement "unknown-requirement" Error "The node has no requirement of this name."
    UnknownInterface "unknown-interface" Error "The entity has no interface of this name."
    UnknownOperation "unknown-operation" Error "The interface has no operation or notification of this name."
    UnknownArtifact "unknown-artifact" Error "The node has no artifact of this name."
    UnknownInput "unknown-input" Error "No input has this name."
    UnknownOutput "unknown-output" Error "No output has this name."
    MissingInput "missing-input" Error "A required input of a call has no value."
    UnknownTemplate "unknown-template" Error "No node template, relationship template or group has this name."
    UnknownWorkflow "unknown-workflow" Error "No workflow or workflow step has this name."
    UnknownDirective "unknown-directive" Tolerated "A directive is not one that TOSCA defines."
    UnknownFunction "unknown-function" Warning "A function is neither built in nor declared."
    InvalidCall "invalid-call" Error "A function is called with the wrong arguments, or in the wrong place."
    InvalidPath "invalid-path" Error "A path does not lead to a value."
    EvaluationFailed "evaluation-failed" Error "A function cannot give a result for these arguments."
    ValueCycle "value-cycle" Error "A value depends on itself."
    WorkflowCycle "workflow-cycle" Warning "Workflows inline each other, or steps follow each other in a ring."
    InvalidCopy "invalid-copy" Error "A template copies one that is itself a copy."
    OpenCount "open-count" Error "A `count` needs a value that is not known at compile time."
    CountOutOfRange "count-out-of-range" Error "A requirement has too few or too many relationships, or a template too few or too many instances."
    UnfitTarget "unfit-target" Error "A named target cannot fulfil the requirement."
    NoTarget "no-target" Warning "No node of the service fulfils the requirement."
    UnfitMember "unfit-member" Error "A group or policy holds a node that its type does not allow."
    InvalidMapping "invalid-mapping" Error "A substitution mapping does not fit the node type or the service."
    NoSubstitute "no-substitute" Warning "No template of the catalog can stand in for the node."
    UnfitSubstitute "unfit-substitute" Warning "A template that is picked by hand has a filter that the node does not meet."
    SubstitutionCycle "substitution-cycle" Error "A substituting template needs itself."
    DependencyCycle "dependency-cycle" Warning "Nodes require each other, so one cannot be created after the other."
    MissingFile "missing-file" Warning "An artifact's file does not exist."
    ExpressionSyntax "expression-syntax" Error "A `$( … )` expression cannot be parsed."
    UnquotedExpression "unquoted-expression" Error "YAML cuts an expression short because it has no quotes."
    WriteToProperty "write-to-property" Error "A handler or an output mapping writes a property."
    WriteToImmutable "write-to-immutable" Error "An immutable attribute has more than one source."
    DependsOnMutable "depends-on-mutable" Error "A value that must not change depends on one that does."
    LoosenedMutability "loosened-mutability" Error "A derived type lets a value change more freely than its parent does."
    UnknownEvent "unknown-event" Error "The entity has no event of this name."
    LostUpdate "lost-update" Warning "A concurrent handler writes a value computed from the same attribute."
    ConflictingWrites "conflicting-writes" Warning "Two handlers write one attribute and are not both serial."
    EventCycle "event-cycle" Warning "Handlers raise each other's events with no condition."
    EmbeddedExpression "embedded-expression" Warning "What looks like an expression is inside a longer string, so it is plain text."
    DeadHandler "dead-handler" Warning "A handler can never fire."
    InvalidIr "invalid-ir" Error "An IR or snapshot fails verification."
    ExpectationFailed "expectation-failed" Error "An expectation of a scenario is not met."
    NotSettled "not-settled" Error "A step of a scenario keeps raising events."
    SearchIncomplete "search-incomplete" Error "The search through interleavings stopped at its bound."
    UnreachedFaults "unreached-faults" Note "An imported file has faults in definitions that the service does not use."
    UnusedSubstitute "unused-substitute" Note "An imported template could stand in for a node, and was not asked to."
    AmbiguousTarget "ambiguous-target" Warning "Several nodes fit a requirement that names no target."
    CapabilityFull "capability-full" Tolerated "A capability has more relationships than its `occurrences` allow."
    NonstandardMapping "nonstandard-mapping" Tolerated "A substitution mapping departs from the standard, or has no effect."
    NonstandardValue "nonstandard-value" Tolerated "A value departs from the standard, and its meaning is plain."
    UnsetProperty "unset-property" Tolerated "A required property ends up with no value."
    DeprecatedProperty "deprecated-property" Warning "A value is given to a property that is deprecated or unsupported."
    ImpossibleComparison "impossible-comparison" Warning "A value is compared with one that its validation rules out."
    ChecksumMismatch "checksum-mismatch" Tolerated "An artifact's file does not have the checksum that is written for it."
    InvalidTransition "invalid-transition" Error "An attribute takes a value that its `transitions` do not allow."
    InvariantBroken "invariant-broken" Error "An invariant is false."
    ProtectedNode "protected-node" Error "A plan would delete or replace a node that is protected."
    RepeatedSeparator "repeated-separator" Warning "The separators of `token` look like one string to cut at."
    InvalidBaseline "invalid-baseline" Error "A baseline of findings cannot be used."
    UnusedAllow "unused-allow" Warning "A comment that allows a warning leaves none out."
    RemovedType "removed-type" Error "A new version of a profile lacks a type, or another name that its users could write."
    RemovedMember "removed-member" Error "A type in a new version of a profile lacks one of its members."
    ChangedParent "changed-parent" Error "A type in a new version of a profile no longer derives from one of its ancestors."
    NewlyRequired "newly-required" Error "A new version of a profile needs a value or a target that its users did not have to give."
    ChangedType "changed-type" Error "A member in a new version of a profile has a type that may not take what the old one took."
    NarrowedValidation "narrowed-validation" Error "A new version of a profile may refuse a value that the old one took."
    NarrowedCount "narrowed-count" Error "A new version of a profile allows fewer numbers of relationships than the old one."
    NarrowedTarget "narrowed-target" Error "A new version of a profile may refuse a target, a source or a member that the old one took."
    ChangedDefault "changed-default" Error "A default differs in a new version of a profile."
    ChangedFixedValue "changed-fixed-value" Error "A value is newly fixed, or fixed to something else, in a new version of a profile."
    ChangedMutability "changed-mutability" Error "A value may change more or less freely in a new version of a profile."
    ChangedSensitivity "changed-sensitivity" Error "A value becomes a secret, or stops being one, in a new version of a profile."
    ChangedEvent "changed-event" Error "The payload of an event or a notification differs in a new version of a profile."
    ChangedFunction "changed-function" Error "A new version of a profile lacks a function, or answers its calls differently."
    ChangedBehavior "changed-behavior" Error "A type does something else in a new version of a profile."
    CannotFormat "cannot-format" Error "Formatting would change what a file says, so it is left alone."
    NotUpgraded "not-upgraded" Warning "An upgrade cannot carry something over to TOSCA 2.0."
    ChangedGraph "changed-graph" Error "An upgrade would change a node, a value, a link or an operation."
    ChangedDefinition "changed-definition" Warning "An upgrade changes a definition, and no node, value, link or operation."
}
