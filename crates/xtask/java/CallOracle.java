import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.File;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/**
 * Prints what javac binds each call in a source tree to: the ground truth for CALLS edges.
 *
 * <pre>
 * java CallOracle.java ROOT -cp JARS > truth.tsv
 * java CallOracle.java ROOT --patch-module java.net.http=ROOT > truth.tsv   (a module of the running JDK)
 * </pre>
 *
 * Rows, with paths relative to ROOT:
 * <pre>
 * member  file  first_line  last_line            a field, initializer or method of a named type
 * decl    file  first_line  last_line  name      any method or constructor written in the source
 * call    file  line  callee_file  callee_first_line  name
 * </pre>
 * A call is an invocation, a `new` or a method reference whose target is written in the tree.
 * Exits 1 if the tree does not compile, since the truth would then be incomplete.
 */
public class CallOracle {
    record Declaration(String file, long line) {}

    private final Map<Element, Declaration> declarations = new HashMap<>();
    private final PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8));
    private final Path root;
    private final Trees trees;

    CallOracle(Path root, Trees trees) {
        this.root = root;
        this.trees = trees;
    }

    public static void main(String[] args) throws IOException {
        Path root = Path.of(args[0]).toRealPath();
        List<String> options = new ArrayList<>(List.of("-proc:none", "-nowarn", "-implicit:none"));
        options.addAll(List.of(args).subList(1, args.length));

        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var files = compiler.getStandardFileManager(diagnostics, null, StandardCharsets.UTF_8);
        List<Path> sources;
        try (var walk = Files.walk(root)) {
            sources = walk.filter(p -> p.toString().endsWith(".java") && !p.endsWith("module-info.java"))
                    .sorted()
                    .toList();
        }
        var inputs = files.getJavaFileObjectsFromPaths(sources);
        var task = (JavacTask) compiler.getTask(null, files, diagnostics, options, null, inputs);
        var units = task.parse();
        task.analyze();

        var oracle = new CallOracle(root, Trees.instance(task));
        units.forEach(oracle::printDeclarations);
        units.forEach(oracle::printCalls);
        oracle.out.flush();

        var errors = diagnostics.getDiagnostics().stream().filter(d -> d.getKind() == Diagnostic.Kind.ERROR).toList();
        if (!errors.isEmpty()) {
            errors.stream().limit(5).forEach(System.err::println);
            System.err.println(errors.size() + " compile errors");
            System.exit(1);
        }
    }

    private void printDeclarations(CompilationUnitTree unit) {
        new TreePathScanner<Void, Void>() {
            @Override
            public Void visitClass(ClassTree type, Void unused) {
                if (isNamedType(getCurrentPath())) {
                    for (Tree member : type.getMembers()) {
                        if (!(member instanceof ClassTree) && isWritten(unit, member)) {
                            row("member", file(unit), firstLine(unit, member), lastLine(unit, member));
                        }
                    }
                }
                return super.visitClass(type, unused);
            }

            @Override
            public Void visitMethod(MethodTree method, Void unused) {
                if (isWritten(unit, method)) {
                    var declaration = new Declaration(file(unit), firstLine(unit, method));
                    declarations.put(trees.getElement(getCurrentPath()), declaration);
                    row("decl", file(unit), firstLine(unit, method), lastLine(unit, method), method.getName());
                }
                return super.visitMethod(method, unused);
            }
        }.scan(unit, null);
    }

    private void printCalls(CompilationUnitTree unit) {
        new TreePathScanner<Void, Void>() {
            @Override
            public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
                print(call.getMethodSelect(), lastLine(unit, call.getMethodSelect()));
                return super.visitMethodInvocation(call, unused);
            }

            @Override
            public Void visitNewClass(NewClassTree call, Void unused) {
                print(call, firstLine(unit, call));
                return super.visitNewClass(call, unused);
            }

            @Override
            public Void visitMemberReference(MemberReferenceTree call, Void unused) {
                print(call, lastLine(unit, call));
                return super.visitMemberReference(call, unused);
            }

            private void print(Tree site, long line) {
                Element target = trees.getElement(getCurrentPath());
                Declaration callee = declarations.get(target);
                if (callee != null && isWritten(unit, site)) {
                    row("call", file(unit), line, callee.file(), callee.line(), target.getSimpleName());
                }
            }
        }.scan(unit, null);
    }

    /** True for a top-level or member type, false for a local or anonymous one. */
    private static boolean isNamedType(TreePath path) {
        for (Tree ancestor : path) {
            if (!(ancestor instanceof ClassTree || ancestor instanceof CompilationUnitTree)) return false;
        }
        return true;
    }

    /** False for what javac generates, such as a default constructor or an implicit super(). */
    private boolean isWritten(CompilationUnitTree unit, Tree tree) {
        return trees.getSourcePositions().getEndPosition(unit, tree) != Diagnostic.NOPOS;
    }

    private long firstLine(CompilationUnitTree unit, Tree tree) {
        return unit.getLineMap().getLineNumber(Math.max(0, trees.getSourcePositions().getStartPosition(unit, tree)));
    }

    private long lastLine(CompilationUnitTree unit, Tree tree) {
        long end = trees.getSourcePositions().getEndPosition(unit, tree);
        return unit.getLineMap().getLineNumber(Math.max(0, end - 1));
    }

    private String file(CompilationUnitTree unit) {
        return root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace(File.separatorChar, '/');
    }

    private void row(Object... cells) {
        out.println(String.join("\t", Arrays.stream(cells).map(String::valueOf).toList()));
    }
}
