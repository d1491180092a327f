package dev.instep.acceptance.dashboard;

import dev.instep.kit.Folders;
import dev.instep.kit.Installation;
import dev.instep.kit.InstepProcess;
import dev.instep.kit.KitException;
import dev.instep.kit.Ports;
import dev.instep.kit.ServerPackage;
import dev.instep.kit.Wait;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium, from PATH or else from Debian's packages. Selenium is given both programs, so it fetches none. */
final class Browser implements AutoCloseable {
    private static final ServerPackage DEBIAN = new ServerPackage(
            "chromium",
            "chromedriver",
            "ChromeDriver",
            null,
            List.of("chromium", "chromium-common", "chromium-driver", "fonts-dejavu-core"));

    private final ChromeDriver driver;

    Browser() {
        ChromeDriverService.Builder service = new ChromeDriverService.Builder().usingPort(Ports.free());
        ChromeOptions options = new ChromeOptions();
        Optional<Path> browser = onPath("chromium");
        Optional<Path> chromedriver = onPath("chromedriver");
        if (browser.isPresent() && chromedriver.isPresent()) {
            service.usingDriverExecutable(chromedriver.get().toFile());
            options.setBinary(browser.get().toFile());
        } else {
            Installation unpacked = DEBIAN.locate();
            Path programs = unpacked.prefix().resolve("lib/chromium");
            String libraries = unpacked.libraries().stream()
                    .flatMap(folder -> Stream.of(folder, folder.resolve("pulseaudio")))
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
            service.usingDriverExecutable(programs.resolve("chromedriver").toFile())
                    .withEnvironment(Map.of("LD_LIBRARY_PATH", libraries));
            options.setBinary(programs.resolve("chromium").toFile());
        }
        options.addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Ports.HOST,
                "--user-data-dir=" + Folders.temporary("chromium"));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        driver = new ChromeDriver(service.withTimeout(Wait.LIMIT).build(), options);
        resize(1280, 800);
    }

    private static Optional<Path> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    void open(String url) {
        driver.get(url);
    }

    String title() {
        return driver.getTitle();
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** The shown text of each match. It is read in one go, since the page changes every second. */
    List<String> texts(String selector) {
        List<?> texts = (List<?>) script(
                "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText)",
                selector);
        return texts.stream()
                .map(text -> text.toString().replaceAll("\\s+", " ").strip())
                .toList();
    }

    /** Waits until a match shows this text, and gives all that it shows. */
    String await(String selector, String text) {
        String[] shown = {null};
        Wait.until(() -> "'" + text + "' in " + selector + " of: " + texts("body") + console(), Wait.LIMIT, () -> {
            shown[0] = texts(selector).stream()
                    .filter(each -> each.contains(text))
                    .findFirst()
                    .orElse(null);
            return shown[0] != null;
        });
        return shown[0];
    }

    /** Types into whatever has the focus. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    Object script(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** What the console has said since the last call. */
    List<String> console() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    void prefer(String scheme) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    /** Saves the whole page, for people to look at. */
    void screenshot(String name) {
        Map<String, Object> clip = Map.of(
                "x",
                0,
                "y",
                0,
                "scale",
                1,
                "width",
                script("return innerWidth"),
                "height",
                script("return document.documentElement.scrollHeight"));
        Object data = driver.executeCdpCommand(
                        "Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", clip))
                .get("data");
        Path folder = InstepProcess.root().resolve("testing/acceptance/target/screenshots");
        KitException.perform(
                "save a screenshot",
                () -> Files.write(
                        Files.createDirectories(folder).resolve(name + ".png"),
                        Base64.getDecoder().decode((String) data)));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
