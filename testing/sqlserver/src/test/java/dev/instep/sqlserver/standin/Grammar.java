package dev.instep.sqlserver.standin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.apache.shardingsphere.sql.parser.autogen.SQLServerStatementLexer;
import org.apache.shardingsphere.sql.parser.autogen.SQLServerStatementParser;

/** Parses statements with Apache ShardingSphere's grammar of T-SQL. */
public final class Grammar {
    private static final Set<String> PARSED = ConcurrentHashMap.newKeySet();

    private Grammar() {}

    /** Fails unless the whole text is one statement. */
    public static void check(String sql) {
        // The grammar lacks CHANGETABLE, so a call of its documented form is parsed as the table that it names.
        String known = sql.replaceAll("CHANGETABLE\\(CHANGES (\\[\\w+]\\.\\[\\w+]), \\?\\) AS ", "$1 AS ")
                // It also lacks COLLATE after an expression, and TRY_CAST.
                .replaceAll("\\) COLLATE \\w+ AS ", ") AS ")
                .replace("TRY_CAST(", "CAST(");
        // The parser is slow, and statements that differ only in their digits or a list's length parse alike.
        String shape = known.replaceAll("0x[0-9a-f]+", "0x00")
                .replaceAll("(?<![\\w'.:-])[0-9]++(?![\\w.:-])", "1")
                .replaceAll("(,1)++", ",1")
                .replaceAll("( OR [^']+?)\\1++(?= OR |\\)$)", "$1");
        if (PARSED.contains(shape)) {
            return;
        }
        BaseErrorListener failing = new BaseErrorListener() {
            @Override
            public void syntaxError(
                    Recognizer<?, ?> from, Object symbol, int line, int at, String why, RecognitionException cause) {
                throw new AssertionError("Not T-SQL at " + line + ":" + at + ": " + shape);
            }
        };
        SQLServerStatementLexer lexer = new SQLServerStatementLexer(CharStreams.fromString(shape));
        lexer.removeErrorListeners();
        lexer.addErrorListener(failing);
        SQLServerStatementParser parser = new SQLServerStatementParser(new CommonTokenStream(lexer));
        parser.removeErrorListeners();
        parser.addErrorListener(failing);
        parser.execute();
        assertThat(parser.getCurrentToken().getType())
                .as("what follows %s", shape)
                .isEqualTo(Token.EOF);
        PARSED.add(shape);
    }
}
