package dev.instep.source.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.instep.source.mysql.schema.TableName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoggedStatementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            shop  | alter table ITEM add x int                          | DEFINES  | true
            other | ALTER TABLE item ADD x INT                          | DEFINES  | false
            other | ALTER TABLE `shop` . `item` ADD x INT               | DEFINES  | true
            shop  | ALTER TABLE item_next ADD item_id INT               | DEFINES  | false
            shop  | /* gh-ost */ rename table _item_gho to item         | DEFINES  | true
            shop  | ALTER TABLE p EXCHANGE PARTITION a WITH TABLE item  | DEFINES  | true
            shop  | CREATE TABLE line (a INT REFERENCES item (id))      | DEFINES  | false
            shop  | CREATE OR REPLACE TABLE shop.item (a INT)           | DEFINES  | true
            shop  | CREATE TABLE copy (a INT) SELECT f()                | UNKNOWN  | false
            shop  | CREATE TABLE x (a INT COMMENT 'select one')         | DEFINES  | false
            other | DROP DATABASE shop                                  | DEFINES  | true
            shop  | /*!50000TRUNCATE*//*!50000item*/                    | EMPTIES  | true
            shop  | SET STATEMENT a=1 FOR ALTER TABLE item FORCE        | UNKNOWN  | true
            shop  | ANALYZE UPDATE item SET a = 1                       | UNKNOWN  | true
            shop  | SELECT `shop`.`f`()                                 | WRITES   | false
            shop  | CREATE DEFINER=`a`@`%` PROCEDURE p() DELETE FROM t  | HARMLESS | false
            mysql | INSERT INTO mysql.rds_heartbeat2 VALUES (1)         | HARMLESS | false
            """)
    void judgesAStatementCautiously(String schema, String text, LoggedStatement.Kind kind, boolean namesItem) {
        LoggedStatement statement = new LoggedStatement(schema, text);

        assertThat(statement.kind()).isEqualTo(kind);
        assertThat(statement.mayName(new TableName("shop", "item"))).isEqualTo(namesItem);
    }
}
