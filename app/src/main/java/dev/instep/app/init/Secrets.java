package dev.instep.app.init;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Guesses from a name whether what it holds should stay out of a cache and out of a file. */
final class Secrets {
    private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");
    private static final Pattern ANYWHERE = Pattern.compile(
            "passw(or)?d|passphrase|passcode|secret(?!ar)|token|credential"
                    + "|(api|private|access|auth|session|signing|encryption)key|(recovery|backup|reset)code|cardnumber|creditcard");
    private static final Pattern WHOLE_WORD = Pattern.compile("pass|pwd?|salt|hash|t?otp|pin|ssn|cv[vc]|jwt");

    private Secrets() {}

    static boolean looksSecret(String name) {
        List<String> words = WORD_BREAK
                .splitAsStream(name)
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
        return ANYWHERE.matcher(String.join("", words)).find()
                || words.stream().anyMatch(WHOLE_WORD.asMatchPredicate());
    }
}
