package dev.instep.engine.filter;

import dev.instep.spi.RefusedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.HexValue;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.schema.Column;

/** Reduces JSqlParser's tree to a {@link Condition}. Whatever it does not know by name, it refuses. */
final class SqlReader {
    private static final String SUPPORTED = "Use columns and constants, with comparisons, AND, OR, NOT, IN, BETWEEN,"
            + " LIKE, IS NULL and IS TRUE. Text goes in single quotes, and an unusual column name in double quotes.";
    private static final Map<String, Operator> OPERATORS = Map.of(
            "=", Operator.EQUAL,
            "<>", Operator.UNEQUAL,
            "!=", Operator.UNEQUAL,
            "<", Operator.LESS,
            "<=", Operator.AT_MOST,
            ">", Operator.GREATER,
            ">=", Operator.AT_LEAST);
    private static final Pattern NAME_PART = Pattern.compile("\"(?:[^\"]|\"\")*+\"|`(?:[^`]|``)*+`|\\[[^]]*]|[^.]+");

    private final Set<String> fields = new LinkedHashSet<>();

    Condition read(String sql) {
        if (sql.isBlank()) {
            throw new RefusedException("'where' is empty.", "Write a condition, or remove it.");
        }
        try {
            return condition(parse(sql));
        } catch (ParseException | TokenMgrException | IllegalArgumentException e) {
            String why = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new RefusedException("'where' cannot be read as SQL: " + sql + " (" + why.strip() + ").", SUPPORTED);
        } catch (StackOverflowError e) {
            throw new RefusedException("'where' is nested too deeply.", "Use fewer parentheses, and IN for a list.");
        }
    }

    /** The names that the condition reads, in the order of their first use. */
    List<String> fields() {
        return List.copyOf(fields);
    }

    private static Expression parse(String sql) throws ParseException {
        CCJSqlParser parser =
                CCJSqlParserUtil.newParser(sql).withSquareBracketQuotation(true).withAllowComplexParsing(false);
        Token first = parser.getToken(1);
        Expression expression = parser.Expression();
        Token next = parser.getNextToken();
        if (next.kind != CCJSqlParserConstants.EOF) {
            throw new RefusedException(
                    "'where' cannot be read from \"" + next.image + "\" on, in: " + sql + ".", SUPPORTED);
        }
        for (Token token = first; token != null; token = token.next) {
            // YAML may fold lines into one, and a comment would then swallow the rest of the condition.
            if (token.specialToken != null) {
                throw new RefusedException(
                        "'where' holds the comment \"" + token.specialToken.image.strip() + "\".",
                        "Move it to a YAML comment.");
            }
        }
        return expression;
    }

    private Condition condition(Expression written) {
        Expression sql = bare(written);
        if (sql instanceof AndExpression || sql instanceof OrExpression) {
            return junction(sql);
        }
        if (sql instanceof NotExpression not && !not.isExclamationMark()) {
            return new Condition.Not(condition(not.getExpression()));
        }
        if (sql instanceof Column) {
            return new Condition.Flag(field(sql));
        }
        if (sql instanceof IsNullExpression is) {
            return negatedIf(is.isNot() || is.isUseNotNull(), new Condition.IsNull(field(is.getLeftExpression())));
        }
        if (sql instanceof IsBooleanExpression is) {
            return negatedIf(is.isNot(), new Condition.Is(condition(is.getLeftExpression()), Truth.of(is.isTrue())));
        }
        if (sql instanceof ComparisonOperator both
                && both.getOldOracleJoinSyntax() == 0
                && both.getOraclePriorPosition() == 0) {
            Operator operator = OPERATORS.get(both.getStringExpression());
            if (operator != null) {
                return comparison(both.getLeftExpression(), operator, both.getRightExpression());
            }
        }
        if (sql instanceof Between between && !between.isUsingSymmetric()) {
            Expression left = between.getLeftExpression();
            List<Condition> bounds = List.of(
                    comparison(left, Operator.AT_LEAST, between.getBetweenExpressionStart()),
                    comparison(left, Operator.AT_MOST, between.getBetweenExpressionEnd()));
            return negatedIf(between.isNot(), new Condition.Junction(Truth.FALSE, bounds));
        }
        if (sql instanceof InExpression in
                && in.getRightExpression() instanceof ParenthesedExpressionList<?> list
                && !list.isEmpty()) {
            return negatedIf(in.isNot(), in(in.getLeftExpression(), list));
        }
        if (sql instanceof LikeExpression like && like.getLikeKeyWord() == LikeExpression.KeyWord.LIKE) {
            return negatedIf(like.isNot(), like(like));
        }
        throw unsupported(sql);
    }

    /** A chain of one operator leans left, as deep as it is long, so it is walked without recursion. */
    private Condition junction(Expression chain) {
        Deque<Expression> parts = new ArrayDeque<>();
        Expression rest = chain;
        while (chain.getClass().isInstance(rest) && rest instanceof BinaryExpression pair) {
            parts.addFirst(pair.getRightExpression());
            rest = pair.getLeftExpression();
        }
        parts.addFirst(rest);
        return new Condition.Junction(
                Truth.of(chain instanceof OrExpression),
                parts.stream().map(this::condition).toList());
    }

    private Condition comparison(Expression left, Operator operator, Expression right) {
        if (!isField(right)) {
            return new Condition.AgainstLiteral(field(left), operator, literal(right));
        }
        return isField(left)
                ? new Condition.AgainstField(field(left), operator, field(right))
                : new Condition.AgainstLiteral(field(right), operator.mirrored(), literal(left));
    }

    private Condition in(Expression left, List<? extends Expression> list) {
        List<Condition> parts = new ArrayList<>();
        List<Literal> literals = new ArrayList<>();
        for (Expression item : list) {
            if (isField(left) && !isField(item)) {
                literals.add(literal(item));
            } else {
                parts.add(comparison(left, Operator.EQUAL, item));
            }
        }
        if (!literals.isEmpty()) {
            parts.add(new Condition.In(field(left), literals));
        }
        return new Condition.Junction(Truth.TRUE, parts);
    }

    private Condition like(LikeExpression like) {
        String escape = like.getEscape() == null ? "\\" : string(like.getEscape());
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw new RefusedException("'where' has ESCAPE '" + escape + "'.", "Give it one character.");
        }
        return new Condition.Like(field(like.getLeftExpression()), string(like.getRightExpression()), escape);
    }

    private static Condition negatedIf(boolean not, Condition condition) {
        return not ? new Condition.Not(condition) : condition;
    }

    private static boolean isField(Expression sql) {
        return bare(sql) instanceof Column;
    }

    private String field(Expression sql) {
        if (!(bare(sql) instanceof Column column)
                || column.getArrayConstructor() != null
                || column.getOldOracleJoinSyntax() != 0) {
            throw new RefusedException("'where' has " + sql + " in the place of a column.", SUPPORTED);
        }
        String name = NAME_PART
                .matcher(column.getFullyQualifiedName())
                .results()
                .map(MatchResult::group)
                .map(SqlReader::unquoted)
                .collect(Collectors.joining("."));
        fields.add(name);
        return name;
    }

    private static String unquoted(String part) {
        String quote = part.substring(0, 1);
        return switch (quote) {
            case "\"", "`" -> part.substring(1, part.length() - 1).replace(quote + quote, quote);
            case "[" -> part.substring(1, part.length() - 1);
            default -> part;
        };
    }

    private static Literal literal(Expression written) {
        Expression sql = bare(written);
        String text = sql.toString().strip();
        if (isNumber(sql) || (sql instanceof SignedExpression signed && isNumber(signed.getExpression()))) {
            return new Literal(Literal.Kind.NUMBER, text, text);
        }
        if (sql instanceof BooleanValue bool) {
            return new Literal(Literal.Kind.BOOLEAN, Boolean.toString(bool.getValue()), text);
        }
        if (sql instanceof HexValue) {
            return new Literal(Literal.Kind.HEX, text.substring(2).replaceAll("['\\s]", ""), text);
        }
        if (sql instanceof DateTimeLiteralExpression moment) {
            return new Literal(Literal.Kind.TEMPORAL, moment.getValue().replace("'", ""), text);
        }
        return new Literal(Literal.Kind.STRING, string(sql), text);
    }

    private static boolean isNumber(Expression sql) {
        return sql instanceof LongValue || sql instanceof DoubleValue;
    }

    private static String string(Expression sql) {
        if (sql instanceof NullValue) {
            throw new RefusedException(
                    "'where' compares with NULL, which is never true.", "Write IS NULL or IS NOT NULL.");
        }
        if (sql instanceof StringValue string
                && string.getQuoteStr().equals("'")
                && (string.getPrefix() == null || string.getPrefix().equals("N"))) {
            return string.getValue().replace("''", "'");
        }
        throw unsupported(sql);
    }

    private static Expression bare(Expression sql) {
        return sql instanceof ParenthesedExpressionList<?> list && list.size() == 1 ? bare(list.get(0)) : sql;
    }

    private static RefusedException unsupported(Expression sql) {
        return new RefusedException("'where' cannot evaluate " + sql + ".", SUPPORTED);
    }
}
