"""A battle's orders: /orders, /ready, and the private panel whose menus and buttons write sheets."""
