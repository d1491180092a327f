package dev.instep.source.mongodb;

import dev.instep.source.mongodb.server.Deployment;
import dev.instep.spi.Endpoint;
import dev.instep.spi.source.Source;
import dev.instep.spi.source.SourceProvider;
import java.util.List;

/** Opens {@code mongodb://} and {@code mongodb+srv://} sources. */
public final class MongoProvider implements SourceProvider {
    @Override
    public List<String> schemes() {
        return List.of("mongodb", "mongodb+srv");
    }

    @Override
    public Source open(Endpoint endpoint, String pipeline) {
        return new MongoSource(new Deployment(endpoint, pipeline));
    }
}
