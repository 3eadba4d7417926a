use yew::prelude::*;

#[component]
pub fn CostPanel() -> Html {
    Html::default()
}
