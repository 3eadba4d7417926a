use yew::prelude::*;

#[component]
pub fn RunPanel() -> Html {
    Html::default()
}
