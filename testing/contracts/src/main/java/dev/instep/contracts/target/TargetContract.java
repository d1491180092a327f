package dev.instep.contracts.target;

import dev.instep.spi.target.Target;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * What every target does. A subclass supplies {@link #connect} and {@link #flush}, and overrides the other methods of
 * {@link Store} where its store differs. One whose keys have types also implements {@link OtherTypeCases}.
 */
public abstract class TargetContract implements LeaseCases, EntryCases, WalkCases, MailboxCases {
    private final List<Target> opened = new ArrayList<>();

    /** A new link to the one store under test. */
    protected abstract Target connect(String pipeline);

    @Override
    public final Target open(String pipeline) {
        Target target = connect(pipeline);
        opened.add(target);
        return target;
    }

    @BeforeEach
    protected final void startEmpty() {
        flush();
    }

    @AfterEach
    protected final void closeLinks() {
        opened.forEach(Target::close);
        opened.clear();
    }
}
