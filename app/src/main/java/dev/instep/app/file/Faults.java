package dev.instep.app.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.instep.engine.support.Texts;
import dev.instep.spi.Problem;
import dev.instep.spi.RefusedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** The faults found in one file so far. */
final class Faults {
    private record Fault(int line, Problem problem) {}

    private final String file;
    private final List<Fault> faults = new ArrayList<>();

    Faults(String file) {
        this.file = file;
    }

    static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    /** Text from the file, in quotes, unless it could be part of a URL that has gone astray. */
    static String shown(String text) {
        return text.contains("://") || text.contains("@")
                ? "(not shown: it may hold a password)"
                : "'" + Texts.printable(text.getBytes(UTF_8)).replace("\u00A0", "<no-break space>") + "'";
    }

    void add(Node node, String cause, String cure) {
        add(lineOf(node), cause, cure);
    }

    /** Line 0 stands for the whole file. */
    void add(int line, String cause, String cure) {
        faults.add(new Fault(line, Problem.error(file + (line == 0 ? "" : ", line " + line) + ": " + cause, cure)));
    }

    /** The parser's result, or null with its refusal placed at the node. */
    <T> @Nullable T at(Node node, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (RefusedException e) {
            e.problems().forEach(problem -> add(node, problem.cause(), problem.cure()));
            return null;
        }
    }

    void throwIfAny() {
        RefusedException.throwIfFatal(faults.stream()
                .distinct()
                .sorted(Comparator.comparingInt(Fault::line))
                .map(Fault::problem)
                .toList());
    }
}
