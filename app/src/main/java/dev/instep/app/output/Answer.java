package dev.instep.app.output;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The one JSON value of {@code --json} and {@code /v1/status}.
 *
 * @param ok whether the command's exit status is 0
 * @param pipelines a result for each pipeline that gave one
 */
public record Answer(boolean ok, List<?> pipelines, List<Failure> errors) {
    /** Why there is no result. The pipeline is null for a fault of the whole file. */
    public record Failure(@Nullable String pipeline, String message) {}

    private static final class Lazy {
        static final JsonMapper MAPPER = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
                .build();
    }

    public String json() {
        return jsonOf(this);
    }

    /** Any record, with names spelt as in an answer. */
    public static String jsonOf(Object record) {
        return Lazy.MAPPER.writeValueAsString(record);
    }
}
