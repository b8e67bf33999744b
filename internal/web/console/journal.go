package console

import "github.com/a-h/templ"

func (c *console) journalRoutes() {
	c.page("/log", func(v *visit) (templ.Component, error) {
		changes, err := c.app.Journal(v, v.query("after"), pageSize)
		return journalPage(v, changes), err
	})
}
