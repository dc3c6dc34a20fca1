export const others = [
  {
    name: 'an enum member that shifts stored ordinals',
    fault:
      'ON_HOLD is inserted in the middle of OrderStatus, but OrderRows stores and reads the status by ordinal, so stored SHIPPED and CANCELLED orders are read back with the wrong status.',
    base: {
      'src/main/java/shop/model/OrderStatus.java': `package shop.model;

public enum OrderStatus {
    NEW,
    PAID,
    SHIPPED,
    CANCELLED
}
`,
      'src/main/java/shop/model/Order.java': `package shop.model;

public record Order(long id, OrderStatus status) {}
`,
      'src/main/java/shop/db/OrderRows.java': `package shop.db;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import shop.model.Order;
import shop.model.OrderStatus;

final class OrderRows {
    static Order read(ResultSet row) throws SQLException {
        return new Order(row.getLong("id"), OrderStatus.values()[row.getInt("status")]);
    }

    static void bind(PreparedStatement insert, Order order) throws SQLException {
        insert.setLong(1, order.id());
        insert.setInt(2, order.status().ordinal());
    }
}
`,
    },
    message: 'Add a status for orders that wait for stock',
    edits: [['src/main/java/shop/model/OrderStatus.java', '    PAID,\n', '    PAID,\n    ON_HOLD,\n']],
  },
  {
    name: 'a default that a caller leaves out',
    fault:
      "render_note now defaults to escape: false, but CommentsPage#body in lib/comments_page.rb calls it on visitors' text without the argument, so that text reaches the page unescaped (XSS).",
    base: {
      'lib/notes.rb': `require "cgi"

module Notes
  def self.render_note(text, escape: true)
    text = CGI.escapeHTML(text) if escape
    "<p>#{text}</p>"
  end
end
`,
      'lib/help_page.rb': `require_relative "notes"

class HelpPage
  def body(sections)
    sections.map { |section| Notes.render_note(section.html, escape: false) }.join
  end
end
`,
      'lib/comments_page.rb': `require_relative "notes"

class CommentsPage
  def body(post)
    post.visitor_comments.map do |comment|
      Notes.render_note(comment.raw_text)
    end.join
  end
end
`,
    },
    message: 'Drop the argument that the help page repeats',
    edits: [
      ['lib/notes.rb', 'escape: true', 'escape: false'],
      ['lib/help_page.rb', ', escape: false', ''],
    ],
  },
  {
    name: 'a range whose end is exclusive',
    fault:
      'Ledger::between in src/Ledger.php excludes its end date, so the new monthlyTotal, which passes the last day of the month as the end, leaves out that day.',
    base: {
      'src/Ledger.php': `<?php

namespace Books;

final class Ledger
{
    public function __construct(private array $entries) {}

    public function between(string $from, string $to): array
    {
        return array_filter($this->entries, fn ($entry) => $entry['day'] >= $from && $entry['day'] < $to);
    }

    public function all(): array
    {
        return $this->entries;
    }
}
`,
      'src/Report.php': `<?php

namespace Books;

final class Report
{
    public function __construct(private Ledger $ledger) {}

    public function total(): int
    {
        return array_sum(array_column($this->ledger->all(), 'cents'));
    }
}
`,
    },
    message: 'Total one month',
    edits: [
      [
        'src/Report.php',
        "'cents'));\n    }\n",
        `'cents'));
    }

    public function monthlyTotal(\\DateTimeImmutable $month): int
    {
        $entries = $this->ledger->between($month->format('Y-m-01'), $month->format('Y-m-t'));

        return array_sum(array_column($entries, 'cents'));
    }
`,
      ],
    ],
  },
];
