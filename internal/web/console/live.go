package console

import "github.com/a-h/templ"

func (c *console) liveRoutes() {
	c.page("", func(v *visit) (templ.Component, error) { return v.redirect(home + "/log"), nil })
}
