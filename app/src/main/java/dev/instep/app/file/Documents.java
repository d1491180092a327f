package dev.instep.app.file;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns a file into YAML nodes. The parser's own messages quote the file, passwords included, so none gets out. */
final class Documents {
    private static final Pattern QUOTATION =
            Pattern.compile("(?:,? but |(?<=character|alias|handle|tag)[ :]).*", Pattern.DOTALL);

    private Documents() {}

    /** The documents that are not empty; on a fault, those before it. */
    static List<Node> read(Path file, Faults faults) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        options.setMaxAliasesForCollections(10_000);
        List<Node> documents = new ArrayList<>();
        try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
            for (Node document : new Yaml(options).composeAll(text)) {
                if (!document.getTag().equals(Tag.NULL)) {
                    documents.add(document);
                }
            }
            if (documents.isEmpty()) {
                faults.add(0, "The file holds no pipeline.", "Give it a 'source', a 'target' and 'views'.");
            }
        } catch (MarkedYAMLException e) {
            syntax(e, faults);
        } catch (ReaderException e) {
            faults.add(
                    0,
                    "The file holds the control character U+%04X.".formatted(e.getCodePoint()),
                    "Remove it, and save the file as UTF-8.");
        } catch (YAMLException e) {
            unreadable(Objects.requireNonNullElse(e.getCause(), e), file, faults);
        } catch (IOException e) {
            unreadable(e, file, faults);
        }
        return documents;
    }

    private static void unreadable(Throwable cause, Path file, Faults faults) {
        if (cause instanceof NoSuchFileException) {
            faults.add(0, "There is no such file.", "Name another, or make one: instep init URL > instep.yaml");
        } else if (cause instanceof CharacterCodingException) {
            faults.add(0, "The file is neither UTF-8 nor UTF-16 with a byte order mark.", "Save it as UTF-8.");
        } else if (Files.isDirectory(file)) {
            faults.add(0, "This is a folder.", "Name the YAML file in it.");
        } else if (cause instanceof AccessDeniedException) {
            faults.add(0, "This user may not read the file.", "Change its owner or permissions.");
        } else {
            faults.add(0, "The file cannot be read (" + cause.getMessage() + ").", "Name a pipeline's YAML file.");
        }
    }

    private static void syntax(MarkedYAMLException e, Faults faults) {
        String problem = String.valueOf(e.getProblem());
        String context = String.valueOf(e.getContext());
        // These are noticed only on a later line than the one to mend.
        boolean noticedLate = context.contains("simple key") || problem.contains("end of stream");
        Mark mark = noticedLate && e.getContextMark() != null ? e.getContextMark() : e.getProblemMark();
        String cause = QUOTATION.matcher(problem).replaceFirst("");
        String cure = "Check the indentation, put a space after each key's ':', and quote a value that holds ': '.";
        if (Arrays.stream(mark.getBuffer()).anyMatch(character -> character == '\u00A0')) {
            cause += ", and there is a no-break space (U+00A0) nearby";
            cure = "Replace it with a plain space.";
        } else if (problem.contains("'`'")) {
            cause = "found a backquote";
            cure = "Remove Markdown's ``` lines, and put a value that starts with a backquote in quotes.";
        } else if (problem.contains("(TAB)")) {
            cause = "found a tab";
            cure = "Use spaces instead.";
        } else if (problem.contains("cannot start any token")) {
            cause = "no unquoted value may start with this character";
            cure = "Put the value in quotes.";
        } else if (problem.contains("escape")) {
            cure = "Put a value that holds a backslash in single quotes.";
        } else if (context.contains("quoted")) {
            cure = "Close the quotes.";
        } else if (context.contains("flow") || problem.contains("<scalar>")) {
            cure = "Put quotes around a whole value that holds braces, commas or quotes, as in key: \"user:{id}\","
                    + " and close every bracket.";
        }
        faults.add(
                mark.getLine() + 1,
                "This is not valid YAML at column " + (mark.getColumn() + 1) + ": " + cause + ".",
                cure);
    }
}
