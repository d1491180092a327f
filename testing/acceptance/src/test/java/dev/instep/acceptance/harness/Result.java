package dev.instep.acceptance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** How a command ended. */
public record Result(int status, String stdout, String stderr) {
    public String output() {
        return stdout + stderr;
    }

    /** Asserts the exit status, and that the output holds each text and no stack trace. */
    public Result exits(int expected, String... texts) {
        assertThat(status).as("the exit status, after:%n%s", output()).isEqualTo(expected);
        assertThat(output()).doesNotContain("\tat ");
        for (String text : texts) {
            assertThat(output()).contains(text);
        }
        return this;
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(stdout);
    }
}
