package dev.instep.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
    private static Endpoint parse(String url) {
        return Endpoint.parse(url, Path.of("/etc/instep"));
    }

    @Test
    void readsEveryPart() {
        Endpoint url = parse("Redis-Sentinel://app:s%2Fcret@h1:26379,[::1]/main?tls_ca=ca.pem&x=a+b");
        assertThat(url.scheme()).isEqualTo("redis-sentinel");
        assertThat(url.user()).isEqualTo("app");
        assertThat(url.password()).isEqualTo("s/cret");
        assertThat(url.hosts()).containsExactly(new Endpoint.Host("h1", 26379), new Endpoint.Host("::1", 0));
        assertThat(url.path()).isEqualTo("main");
        assertThat(url.options()).containsEntry("x", "a+b");
        assertThat(url.file("tls_ca")).contains(Path.of("/etc/instep/ca.pem"));
        assertThat(url).hasToString("redis-sentinel://app@h1:26379,[::1]/main");
    }

    @ParameterizedTest
    @ValueSource(strings = {"p@ss", "p#ss", "p/ss", "p?ss", "p:ss", "p+s s"})
    void takesAPasswordAsItIsTyped(String password) {
        Endpoint url = parse("mysql://app:" + password + "@db:3306/shop");
        assertThat(url.password()).isEqualTo(password);
        assertThat(url).hasToString("mysql://app@db:3306/shop");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://app:secret",
                "mysql://app:secret@db:99999/x",
                "app:secret@db",
                "jdbc:mysql://app:secret@db",
                "mysql://app:secret%@db",
                "mysql://db/x?secret",
                "mysql://db:3306/x?user=u&password=p@secret"
            })
    void refusesAMalformedUrlWithoutRepeatingIt(String url) {
        assertThatThrownBy(() -> parse(url))
                .isInstanceOf(RefusedException.class)
                .hasMessageNotContaining("secret");
    }
}
