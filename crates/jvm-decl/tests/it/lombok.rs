//! What Lombok adds.

use seamline_jvm_decl::{LombokConfig, declare};

use crate::outline::{assert_lines, outline};

fn lines(configs: &[&str], source: &str) -> Vec<String> {
    let config = LombokConfig::from_files(configs.iter().copied());
    outline(&declare("A.java", &format!("import lombok.*; import lombok.experimental.*; {source}"), &config))
}

/// Checks the generated declarations alone.
#[track_caller]
fn check_with(configs: &[&str], source: &str, expected: &str) {
    let lines = lines(configs, source);
    assert_lines(lines.iter().filter_map(|line| line.strip_prefix("~ ")).map(str::to_owned), expected);
}

#[track_caller]
fn check(source: &str, expected: &str) {
    check_with(&[], source, expected);
}

#[test]
fn an_annotation_is_lomboks_only_by_import_or_qualified_name() {
    let has_getter = |source: &str| {
        outline(&declare("A.java", source, &LombokConfig::default())).iter().any(|line| line.contains("getX"))
    };
    assert!(has_getter("import lombok.Value; @Value class A { int x; }"));
    assert!(has_getter("class A { class B { @lombok.Getter int x; } }"));
    assert!(!has_getter("@Getter class A { int x; }"));
    assert!(!has_getter("import lombok.Setter; import mine.*; @Getter class A { int x; }"));
    assert!(!has_getter("import lombok.*; import org.springframework.Value; @Value class A { int x; }"));
}

#[test]
fn accessors_follow_the_boolean_rules() {
    check(
        "@Getter @Setter class A { boolean open, isShut, island; Boolean boxed; }",
        "public boolean isOpen()
        public void setOpen(boolean open)
        public boolean isShut()
        public void setShut(boolean isShut)
        public boolean isIsland()
        public void setIsland(boolean island)
        public Boolean getBoxed()
        public void setBoxed(Boolean boxed)
        <init>()",
    );
}

#[test]
fn a_field_overrules_its_type() {
    check(
        "@Getter(AccessLevel.PROTECTED) @Setter class A {
            static int shared; int $hidden; final int fixed = 1;
            @Getter(AccessLevel.NONE) @Setter(AccessLevel.PACKAGE) int secret;
            @Getter static int count;
        }",
        "protected int getFixed()
        void setSecret(int secret)
        public static int getCount()
        <init>()",
    );
}

#[test]
fn a_written_method_of_that_name_and_arity_suppresses_an_accessor() {
    check(
        "@Getter @Setter class A {
            boolean on; String url; int size;
            boolean getOn() { return on; }
            void setOn(String... any) {}
            String getURL() { return url; }
            void setUrl(URI url) {}
            int getSize(int unit) { return size; }
            @Tolerate void setSize(String size) {}
        }",
        "public int getSize()
        public void setSize(int size)
        <init>()",
    );
}

#[test]
fn data_implies_a_required_arguments_constructor() {
    check(
        "@Data class A<T> { final T id; @NonNull String name; final int fixed = 1; }",
        "public <init>(T id, String name)
        public T getId()
        public String getName()
        public void setName(String name)
        public int getFixed()
        public java.lang/String toString()
        public boolean equals(java.lang/Object o)
        public int hashCode()
        protected boolean canEqual(java.lang/Object other)",
    );
}

#[test]
fn value_makes_a_class_immutable() {
    assert_lines(
        lines(
            &[],
            r#"@Value(staticConstructor = "of") class A<T> { @With T id; @NonFinal int n; public int hashCode() {} }"#,
        ),
        "final class A<T>
        private final T id
        private int n
        public int hashCode()
        ~ private <init>(T id, int n)
        ~ public static <T>A<T> of(T id, int n)
        ~ public T getId()
        ~ public A<T> withId(T id)
        ~ public int getN()
        ~ public java.lang/String toString()",
    );
}

#[test]
fn accessors_can_be_fluent_chained_and_prefixed() {
    check(
        r#"@Getter @Setter @Accessors(chain = true, prefix = "m") class A {
            int mSize; int mode; @Accessors(fluent = true) boolean mOpen;
        }"#,
        "public int getSize()
        public A setSize(int mSize)
        public boolean open()
        public A open(boolean mOpen)
        <init>()",
    );
}

#[test]
fn each_constructor_annotation_takes_its_fields() {
    check(
        "@NoArgsConstructor(access = AccessLevel.PROTECTED) @AllArgsConstructor
        @RequiredArgsConstructor(onConstructor = @__({@Inject}))
        @FieldDefaults(makeFinal = true)
        class A { Repo repo; @NonFinal int tries; Clock clock = Clock.utc(); static int count; }
        @AllArgsConstructor enum B { ONE(1); int weight; }",
        "protected <init>()
        @Inject public <init>(Repo repo)
        public <init>(Repo repo, int tries)
        private <init>(int weight)
        public static B[] values()
        public static B valueOf(java.lang/String name)",
    );
}

#[test]
fn only_copyable_annotations_reach_parameters() {
    let source = r#"import spring.Qualifier;
        @RequiredArgsConstructor class A {
            @Qualifier("fast") @Deprecated final Repo repo;
            @Setter(onMethod_ = @Autowired) Clock clock;
        }"#;
    check(source, "public <init>(Repo repo)\n@Autowired public void setClock(Clock clock)");
    check_with(
        &["lombok.copyableAnnotations += spring.Qualifier"],
        source,
        r#"public <init>(@Qualifier(value="fast") Repo repo)
        @Autowired public void setClock(Clock clock)"#,
    );
}

#[test]
fn a_builder_on_a_class_brings_a_constructor() {
    check(
        "@Builder(toBuilder = true) class A<T> { T id; final int fixed = 1; @Builder.Default final int size = 2; }",
        "<init>(T id, int size)
        public static <T>ABuilder<T> builder()
        public ABuilder<T> toBuilder()
        public static class ABuilder<T>
        <init>()
        public ABuilder<T> id(T id)
        public ABuilder<T> size(int size)
        public A<T> build()
        public java.lang/String toString()",
    );
}

#[test]
fn a_builder_on_a_method_takes_its_parameters_and_chosen_names() {
    check(
        r#"class A {
            @Builder(builderMethodName = "mail", buildMethodName = "send", setterPrefix = "with")
            void send(String to) throws Bounce {}
            @Builder(builderClassName = "Draft", builderMethodName = "") A(int size) {}
        }"#,
        "public VoidBuilder mail()
        public class VoidBuilder
        <init>()
        public VoidBuilder withTo(String to)
        public void send() throws Bounce
        public java.lang/String toString()
        public static class Draft
        <init>()
        public Draft size(int size)
        public A build()
        public java.lang/String toString()",
    );
}

#[test]
fn singular_properties_are_filled_one_at_a_time() {
    let source = r#"@Builder record A(
        @Singular List<? extends Item> topEntries, @Singular("axis") Map<String, Line> axes, @Singular Set<Kid> children) {}"#;
    assert_lines(
        lines(&[], source).into_iter().filter(|line| line.starts_with("~ public ABuilder")),
        "~ public ABuilder topEntry(Item topEntry)
        ~ public ABuilder topEntries(java.util/Collection<? extends Item> topEntries)
        ~ public ABuilder clearTopEntries()
        ~ public ABuilder axis(String axisKey, Line axisValue)
        ~ public ABuilder axes(java.util/Map<? extends String, ? extends Line> axes)
        ~ public ABuilder clearAxes()
        ~ public ABuilder child(Kid child)
        ~ public ABuilder children(java.util/Collection<? extends Kid> children)
        ~ public ABuilder clearChildren()",
    );
}

#[test]
fn a_written_builder_is_completed() {
    check(
        "@Builder class A {
            String name; int size;
            static class ABuilder { ABuilder name(char[] name) { return this; } }
        }",
        "<init>(String name, int size)
        public static ABuilder builder()
        private String name
        private int size
        <init>()
        public ABuilder size(int size)
        public A build()
        public java.lang/String toString()",
    );
}

#[test]
fn a_super_builder_extends_its_parents() {
    check(
        "@SuperBuilder class Car extends Vehicle<Road> { int doors; }",
        "protected <init>(CarBuilder<?, ?> b)
        public static CarBuilder<?, ?> builder()
        public abstract static class CarBuilder<C extends Car, B extends CarBuilder<C, B>> : Vehicle.VehicleBuilder<Road, C, B>
        public B doors(int doors)
        protected abstract B self()
        public abstract C build()
        public java.lang/String toString()
        public <init>()
        private static final class CarBuilderImpl : CarBuilder<Car, CarBuilderImpl>
        protected CarBuilderImpl self()
        public Car build()
        private <init>()",
    );
}

#[test]
fn a_utility_class_is_all_static() {
    assert_lines(
        lines(&[], "@UtilityClass class A { int count; int twice(int n) { return 2 * n; } }"),
        "final class A
        static int count
        static int twice(int n)
        ~ private <init>()",
    );
}

#[test]
fn field_names_become_constants() {
    check_with(
        &["lombok.fieldNameConstants.uppercase = true"],
        "@FieldNameConstants class A { int unitPrice; transient int cache; @FieldNameConstants.Exclude int secret; }",
        r#"<init>()
        public static final class Fields
        public static final java.lang/String UNIT_PRICE = "unitPrice"
        public <init>()"#,
    );
}

#[test]
fn a_standard_exception_gets_the_constructors_that_it_lacks() {
    check(
        "@StandardException class Jam extends Exception { Jam(String message) {} }",
        "public <init>()
        public <init>(java.lang/Throwable cause)
        public <init>(java.lang/String message, java.lang/Throwable cause)",
    );
}

#[test]
fn loggers_are_fields() {
    check("import lombok.extern.slf4j.Slf4j; @Slf4j class A {}", "private static final org.slf4j/Logger log\n<init>()");
    check_with(
        &["lombok.log.fieldName = LOG\nlombok.log.custom.declaration = my.Log my.Logs.of(TYPE)"],
        "@CustomLog class A {}",
        "private static final my.Log LOG\n<init>()",
    );
}

#[test]
fn the_nearest_configuration_wins_and_bubbling_can_stop() {
    check_with(
        &[
            "# nearest\nclear lombok.accessors.fluent\nlombok.accessors.prefix -= f\nnonsense",
            "config.stopBubbling = true\nlombok.accessors.fluent=true\nlombok.accessors.prefix += f\nlombok.accessors.prefix += _",
            "lombok.accessors.chain = true",
        ],
        "@Setter class A { int _size, fName; }",
        "public void setSize(int _size)\n<init>()",
    );
}
