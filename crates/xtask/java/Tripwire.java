package tripwire;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;

/**
 * Runs test classes against code in which some methods start with a call to {@link #cross}.
 *
 * <pre>
 * java -Darmed=7 tripwire.Tripwire a.OneTest=0 a.OtherTest=2
 * </pre>
 *
 * Each class comes with the number of failures that it may have, and the run ends after the first that has more.
 * For each class it prints the name, the failures, and the wires that were crossed. JUnit's console launcher must be
 * on the classpath.
 */
public final class Tripwire {
    private static final int ARMED = Integer.getInteger("armed", -1);
    private static final int PATIENCE_SECONDS = 120;
    private static final int HUNG = 1_000_000;
    private static final Pattern FAILED = Pattern.compile("(\\d+) (tests|containers) failed");
    private static final Set<Integer> CROSSED = new ConcurrentSkipListSet<>();

    private Tripwire() {}

    public static void cross(int wire) {
        CROSSED.add(wire);
        if (wire == ARMED) {
            throw new Error("wire " + wire + " was crossed");
        }
    }

    public static void main(String[] classes) throws InterruptedException, ExecutionException {
        PrintStream report = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        for (String argument : classes) {
            String[] parts = argument.split("=");
            CROSSED.clear();
            int failures = failures(parts[0]);
            String wires = CROSSED.stream().map(String::valueOf).collect(Collectors.joining(" "));
            report.println(parts[0] + " " + failures + " " + wires);
            if (failures > Integer.parseInt(parts[1])) {
                break;
            }
        }
        report.flush();
        // A test may have left a thread running.
        Runtime.getRuntime().halt(0);
    }

    private static int failures(String name) throws InterruptedException, ExecutionException {
        ToolProvider junit = ToolProvider.findFirst("junit").orElseThrow();
        StringWriter summary = new StringWriter();
        PrintWriter out = new PrintWriter(summary);
        FutureTask<Integer> run = new FutureTask<>(() -> junit.run(out, out, "execute", "--details=summary", "-c", name));
        new Thread(run).start();
        try {
            run.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException hung) {
            return HUNG;
        }
        out.flush();
        return FAILED.matcher(summary.toString()).results().mapToInt(it -> Integer.parseInt(it.group(1))).sum();
    }
}
