package dev.instep.acceptance.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.acceptance.harness.Edit;
import dev.instep.acceptance.harness.Scenario;
import dev.instep.acceptance.mongodb.Mongo;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** MongoDB's fields have no declared types, and its equality is not that of bytes. */
class DocumentReadsTest {
    @Test
    void bothSidesGiveTheSameBytes() {
        Mongo database = Mongo.shared();
        database.commit(
                new Edit.Put(1, "east", 5, "a note"), new Edit.Put(2, "east", -1, "b"), new Edit.Put(3, "7", 0, "c"));
        String row = "{\"_id\":1,\"shop\":\"east\",\"qty\":5,\"note\":\"a note\"}";
        Map<String, String> answers = Map.of(
                "item/1", row,
                "fields/1", "{\"_id\":1,\"note\":\"a note\",\"qty\":5,\"shop\":\"east\"}",
                "size/east", "2",
                "size/7", "1",
                "stock/east?has=2", "true",
                "ranking/east", "[2,1],\"total\":2,\"next\":null",
                "notes/5?expand=size", "[0],\"total\":1,\"next\":null",
                "notes/5.0", "[],\"total\":0,\"next\":null",
                "amounts/east", "[-1,5],\"total\":2,\"next\":null");
        try (Scenario scenario = Scenario.of(database).addViews("""
                notes: {from: item, as: set, key: "notes:{qty}", member: note}
                amounts: {from: item, as: set, key: "amounts:{shop}", member: qty}
                """)) {
            Api api = Api.of(scenario.start()).awaitCaughtUp();
            answers.forEach((path, data) ->
                    assertThat(api.from("redis", path).withoutFrom()).isEqualTo("200 {\"data\":" + data + "}"));
            scenario.redis().kill();
            answers.forEach((path, data) ->
                    assertThat(api.from("source", path).withoutFrom()).isEqualTo("200 {\"data\":" + data + "}"));
        }
    }
}
